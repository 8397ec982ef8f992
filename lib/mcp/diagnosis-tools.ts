import { z } from 'zod';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import { findingsEndpoint } from '@/lib/model/api/findings';
import type { Cause, Finding } from '@/lib/model/diagnosis/finding';
import { isProblem, Problem } from '@/lib/model/errors/problem';
import { clusterUidIn } from '@/lib/graph/cluster-uid';
import { FindingLists } from '@/lib/server/finding-lists';
import { Ledger } from '@/lib/team/ledger';
import { List, type Value } from './answer';
import { nameOf, namespaceInput, objectInput, objectNamed, type Sources, tool } from './tool';

const NAMED_OBJECTS = 3;

/** What a server on the same storage has on record, or why that is not known. A dump has no record. */
async function recordOf({ reading, storage }: Sources): Promise<{ ledger?: Ledger; acceptances?: string }> {
  const { name, engine, dump } = reading;
  if (dump) return {};
  const identity = { name, uid: clusterUidIn(engine.graph) };
  const ledger = new Ledger(storage, {
    diagnosis: engine.diagnosis,
    isCurrent: () => false,
    identity: () => identity,
  });
  try {
    await ledger.load();
  } catch (error) {
    if (!isProblem(error)) throw error;
    return { acceptances: `It is not known what is new or accepted. ${error.message}` };
  }
  return ledger.hasBegun
    ? { ledger }
    : { acceptances: 'No server has recorded what is new or accepted on this cluster.' };
}

function briefly({
  id,
  severity,
  type,
  title,
  summary,
  objects,
  objectCount,
  causes,
  ...rest
}: Finding): Value {
  const { since, firstSeen, isNew, stale, acceptance } = rest;
  return {
    id,
    severity,
    type,
    title: title.summary,
    why: summary,
    verdicts: [...new Set(causes.flatMap(({ verdict }) => verdict ?? []))],
    firstObjects: objects.slice(0, NAMED_OBJECTS).map(nameOf),
    objectCount,
    since,
    firstSeen,
    isNew,
    stale,
    acceptance,
  };
}

export const findingsTool = tool(
  {
    name: 'findings',
    description:
      'List what is wrong with owners, finalizers and deletions, worst first: stuck deletions, dead finalizers, orphans and more. Start here.',
    more: 'Filter, or give `offset`.',
    input: {
      ...findingsEndpoint.query.pick({ type: true, severity: true, only: true }).shape,
      namespace: z.string().max(63).optional().describe('Only findings with an object in this namespace'),
      offset: z.number().int().min(0).default(0).describe('How many to skip'),
    },
  },
  async ({ namespace, offset, ...filter }, sources) => {
    const { ledger, acceptances } = await recordOf(sources);
    if (filter.only && !ledger)
      throw new Problem(400, acceptances ?? 'Nothing in a dump is new or accepted.');
    const { items, total, acceptedCount } = new FindingLists(sources.reading.engine, ledger).page(
      {
        ...filter,
        namespace: namespace === undefined ? undefined : [namespace],
        accepted: false,
        limit: Infinity,
      },
      UNRESTRICTED,
    );
    const findings = new List(items.slice(offset).map(briefly));
    return { total, acceptedCount: ledger && acceptedCount, acceptances, findings };
  },
);

/** One of each trouble stands for its like. */
function causesOf(causes: readonly Cause[]): List {
  const distinct = [...Map.groupBy(causes, ({ key }) => key).values()].flatMap((alike) => alike.slice(0, 1));
  return new List(
    distinct.map(({ object, summary, alike, verdict, judgement, advice }) => ({
      object: nameOf(object),
      what: summary,
      objectsAlike: alike,
      verdict,
      evidence: judgement?.evidence.map((item) => item.summary),
      ifRemoved: judgement?.known?.ifRemoved,
      advice: advice.summary,
    })),
  );
}

export const whyTool = tool(
  {
    name: 'why',
    description:
      'Explain one object: what its deletion waits for, the root causes with their evidence, and for each finalizer whether its controller is alive, down, dead or unknown.',
    more: '`ownerscope why -o json` has the rest.',
    input: { object: objectInput, namespace: namespaceInput },
  },
  async ({ object, namespace }, sources) => {
    const { engine } = sources.reading;
    const { uid } = objectNamed(sources.reading, object, namespace);
    engine.preferredUid = uid;
    const detail = await sources.settled(() => engine.diagnosis.detail(uid));
    if (!detail) throw new Problem(404, `${object} has just been deleted.`);
    const { deletion, findings, finalizers, owners, notes } = detail;
    return {
      object: nameOf(detail.object),
      deletion: deletion?.state ?? 'not being deleted',
      since: deletion?.since,
      why: deletion?.story.summary,
      path: new List(deletion?.path.map(nameOf) ?? []),
      causes: causesOf([...(deletion?.causes ?? []), ...findings.flatMap(({ causes }) => causes)]),
      causeCount: deletion?.causeCount,
      willBlockNext: causesOf(deletion?.next ?? []),
      finalizers: new List(finalizers.map(({ name, verdict }) => `${name}: ${verdict}`)),
      owners: new List(
        owners.map(({ state, controller, blockOwnerDeletion, ...owner }) => ({
          owner: nameOf(owner),
          state,
          controller,
          blockOwnerDeletion,
        })),
      ),
      notes: new List(notes.map(({ summary }) => summary)),
    };
  },
);
