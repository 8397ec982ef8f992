import { causeOf, removeFinalizerFix } from '@/lib/rules/cause';
import { type Context, memoized, patience } from '@/lib/graph/context';
import { defeatsCollector, resolveReference } from '@/lib/graph/references';
import type { Fix } from '@/lib/model/actions/action';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { WEBHOOK_CONFIGURATIONS } from '@/lib/model/objects/kinds';
import type { ObjectRecord, Terminating } from '@/lib/model/objects/record';
import { groupKindOf, type Ref } from '@/lib/model/objects/ref';
import { listed, say, type Sentence } from '@/lib/model/text/sentence';
import { definitionOf } from '@/lib/rules/requests/conversion';
import { admissionOf } from '@/lib/rules/requests/admission';
import { unseenKinds } from '@/lib/graph/coverage';
import { inProgress, onCause, unseen, type Wait } from '@/lib/rules/wait';

/** The collector finds a new kind up to 30 s late, and takes a little longer to sync it. */
const NEW_KIND_MS = 60_000;
/** After a webhook refused it, the collector backs off, so a correct fix takes a while to show. */
const BACK_OFF_MS = 120_000;
/** The longest pause of a work queue, which its retries of a reference that does not resolve soon reach. */
const LONGEST_BACK_OFF_MS = 1_000_000;

/** Whether nothing under this owner, Namespace or CRD has moved for as long as Kubernetes is given. */
export const isQuiet = memoized((context, uid): boolean => {
  const { graph } = context;
  const began = graph.object(uid)?.deletedAt ?? graph.history(uid).at(-1)?.at ?? 0;
  return context.passed(Math.max(began, graph.deletionProgress(uid)?.progressedAt ?? 0) + patience(context));
});

const mayBeBackingOff = memoized((context): boolean =>
  WEBHOOK_CONFIGURATIONS.some(
    (groupKind) => !context.passed((context.graph.lastRemovalAt(groupKind) ?? 0) + BACK_OFF_MS),
  ),
);

const isNewKind = memoized((context, groupKind): boolean => {
  const crd = definitionOf(context, groupKind);
  return crd !== undefined && !context.passed(crd.createdAt + NEW_KIND_MS);
});

/** Losing the reference that it kept failing on does not cut short the collector's pause for that one object. */
export function isPausedFor(context: Context, record: ObjectRecord): boolean {
  const { graph } = context;
  return graph
    .history(record.uid)
    .some(
      ({ at, ownersRemoved = [] }) =>
        ownersRemoved.some((reference) =>
          defeatsCollector(resolveReference(graph, record, reference).state),
        ) && !context.passed(at + LONGEST_BACK_OFF_MS),
    );
}

/** Whether the collector has had time enough to act on `record` because of what happened to `ownerUid`. */
export function isOverdue(context: Context, record: ObjectRecord, ownerUid: string): boolean {
  return (
    isQuiet(context, ownerUid) &&
    context.passed(record.createdAt + patience(context)) &&
    !mayBeBackingOff(context) &&
    !isPausedFor(context, record) &&
    ![record, ...record.owners].some((object) => isNewKind(context, groupKindOf(object)))
  );
}

/** A finalizer of the collector's that has nothing left to wait for, and may be removed. */
interface Stale {
  finalizer?: string;
  fixes?: Fix[];
}

export function stalledCollector(
  record: ObjectRecord,
  symptom: Sentence,
  { finalizer, fixes }: Stale = {},
): Cause {
  return causeOf('collector-stalled', record, say`${symptom}, and the garbage collector has not acted.`, {
    shared: 'collector',
    finalizer,
    fixes,
    advice: say`Check that kube-controller-manager is running and read its log: one kind that cannot be listed can stop all collection. Restarting it makes it look at every object again.`,
  });
}

/** It is the collector's turn, and nothing that can be seen is in its way. */
export function awaitCollector(
  context: Context,
  record: ObjectRecord,
  turn: { ownerUid: string; symptom: Sentence; doubts: Ref[] } & Stale,
): Wait {
  const { ownerUid, symptom, doubts } = turn;
  if (!isOverdue(context, record, ownerUid))
    return inProgress(record, say`${symptom}; the garbage collector is due to act.`);
  if (doubts.length === 0) return onCause(stalledCollector(record, symptom, turn));
  return onCause(
    causeOf(
      'unseen',
      record,
      say`${symptom}. ${listed(doubts)} may be refusing the garbage collector; that could not be checked.`,
      {
        shared: doubts[0]?.uid,
        advice: say`Try the same request with a server-side dry run: its error names the webhook, if one is at fault.`,
      },
    ),
  );
}

/** The owner's own UPDATE, or nothing in sight, is all that is left. */
export function lastStep(context: Context, owner: Terminating, finalizer: string): Wait[] {
  const gaps = unseenKinds(context.graph, owner.namespace).filter((kind) => !kind.includes('/'));
  if (gaps.length > 0) return [unseen(context, owner, gaps)];
  const { refusals, doubts } = admissionOf(context, owner, 'UPDATE', owner.deletedAt);
  if (refusals.length > 0) return refusals.map(onCause);
  const symptom = say`${owner} has no dependent left to wait for`;
  const fixes = [removeFinalizerFix(owner, finalizer)];
  return [awaitCollector(context, owner, { ownerUid: owner.uid, symptom, doubts, finalizer, fixes })];
}
