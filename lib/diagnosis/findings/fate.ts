// A finding needs positive evidence, so it also vanishes when that goes out of sight. Its end needs evidence too.
import { judge } from '@/lib/controllers/judge';
import type { Context } from '@/lib/graph/context';
import { unseenKinds } from '@/lib/graph/coverage';
import { resolveReference } from '@/lib/graph/references';
import type { GraphView } from '@/lib/graph/view';
import type { FindingType } from '@/lib/model/diagnosis/finding';
import { isCut, type PastFinding } from '@/lib/model/diagnosis/past-finding';
import { definedKindOf } from '@/lib/model/objects/facts';
import { API_SERVICE, CRD, NAMESPACE } from '@/lib/model/objects/kinds';
import { finalizersOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { apiGroupOf, groupKindOf, groupOf, type Ref } from '@/lib/model/objects/ref';
import { isIgnored } from './ignore';

/** `lasts`: its objects are as they were, though no finding says so now. */
export type Fate = 'resolved' | 'ignored' | 'unseen' | 'lasts';

type Test = (context: Context, record: ObjectRecord, past: PastFinding) => Fate;

function ifSeen(isSeen: boolean): Fate {
  return isSeen ? 'resolved' : 'unseen';
}

/** A kind that is no longer served took its objects with it only if its CRD has gone. */
function isRead(graph: GraphView, object: Ref): boolean {
  const groupKind = groupKindOf(object);
  if (graph.kind(groupKind)) return graph.isLive(groupKind, object.namespace);
  if (!graph.knowsGroupOf(object.apiVersion) || !graph.isLive(CRD) || !graph.isLive(API_SERVICE))
    return false;
  const group = groupOf(object.apiVersion);
  const defined = graph
    .ofKind(CRD)
    .flatMap((crd) => definedKindOf(crd))
    .filter((one) => apiGroupOf(one) === group);
  // A group that is registered and has no CRD is built in or aggregated, and a server that is starting omits kinds.
  return defined.length > 0
    ? !defined.includes(groupKind)
    : graph.ofKind(API_SERVICE).every(({ name }) => apiGroupOf(name) !== group);
}

const byEverything: Test = ({ graph }) => ifSeen(unseenKinds(graph).length === 0);

const byOwners: Test = ({ graph }, record) => {
  const states = record.owners.map((reference) => resolveReference(graph, record, reference).state);
  if (states.includes('unknown')) return 'unseen';
  return states.every((state) => state === 'valid') ? 'resolved' : 'lasts';
};

const byVerdict: Test = (context, record, { causes }) => {
  const verdicts = finalizersOf(record)
    .filter((name) => causes.some(({ finalizer }) => finalizer === name))
    .map((name) => judge(context, record, name).verdict);
  return verdicts.includes('dead') ? 'lasts' : ifSeen(!verdicts.includes('unknown'));
};

/** Only whoever watched the changes can tell that they have stopped. */
const byHistory: Test = ({ graph }, { uid }) => ifSeen(graph.history(uid).length > 0);

/** A loss is also forgotten after some days, and that puts nothing back. */
const byRestoration: Test = ({ graph }, { uid }) => {
  const last = graph.history(uid).at(-1);
  if (!last) return 'unseen';
  return (last.ownersAdded ?? last.finalizersAdded) ? 'resolved' : 'lasts';
};

const byDeletion: Test = (_, record) => (isTerminating(record) ? 'lasts' : 'resolved');

/** What shows that an object that is still there is out of trouble. Other types need the whole cluster in sight. */
const TESTS: Partial<Record<string, Test>> = {
  'stuck-deletion': byDeletion,
  'collector-stalled': (context, record, past) =>
    isTerminating(record) ? 'lasts' : byOwners(context, record, past),
  'dead-finalizer': byVerdict,
  'invalid-owner': byOwners,
  orphan: (context, record, past) =>
    record.owners.length > 0 ? 'resolved' : byEverything(context, record, past),
  stranded: ({ graph }) => ifSeen(graph.isLive(NAMESPACE)),
  'ownership-lost': byRestoration,
  'controller-fight': byHistory,
} satisfies Partial<Record<FindingType, Test>>;

function fateOfObject(context: Context, object: Ref, past: PastFinding): Fate {
  const { graph } = context;
  if (!isRead(graph, object)) return 'unseen';
  // Between two copies there is nothing to look at.
  if (past.type === 'collected-again') return ifSeen(graph.history(object.uid).length > 0);
  const record = graph.named(groupKindOf(object), object.namespace, object.name);
  if (!record) return 'resolved';
  const fate = (TESTS[past.type] ?? byEverything)(context, record, past);
  // Most troubles are not looked for in an object that is being deleted.
  return fate === 'resolved' && isTerminating(record) ? 'lasts' : fate;
}

/** What became of an earlier finding that is not among the findings now. */
export function fateOf(context: Context, past: PastFinding): Fate {
  const { graph } = context;
  const fates = new Set(past.objects.map((object) => fateOfObject(context, object, past)));
  if (isCut(past) && !past.hasEveryScope && unseenKinds(graph).length > 0) fates.add('unseen');
  const isGone = (object: Ref): boolean => !graph.named(groupKindOf(object), object.namespace, object.name);
  if (!fates.has('unseen') && !past.objects.every(isGone) && isIgnored(context, past)) return 'ignored';
  return (['lasts', 'unseen'] as const).find((fate) => fates.has(fate)) ?? 'resolved';
}
