import { knownAs } from '@/lib/controllers/catalogue/catalogue';
import { judge } from '@/lib/controllers/judge';
import { type Context, memoized, patience } from '@/lib/graph/context';
import { JOB_TRACKING } from '@/lib/model/objects/finalizers';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { finalizersOf, isTerminating, type ObjectRecord, type Terminating } from '@/lib/model/objects/record';
import { compareRefs, type GroupKind } from '@/lib/model/objects/ref';
import { say } from '@/lib/model/text/sentence';
import type { Judgement } from '@/lib/model/controllers/verdict';
import { decisionOn } from '@/lib/rules/collector/collector';
import { uncollectedWaits } from '@/lib/rules/collector/foreground';
import { emptyingSince } from '@/lib/rules/containers/namespace';
import { awaitsKubelet, graceWait, isInGrace, kubeletWaits } from '@/lib/rules/nodes/kubelet';
import { admissionOf } from '@/lib/rules/requests/admission';
import { removalRefusals } from '@/lib/rules/requests/refusals';
import { cascadeWaits } from '@/lib/rules/relations/cascade';
import { finalizerRefusals } from '@/lib/rules/requests/removal';
import { guardOf } from '@/lib/rules/rules';
import { inProgress, onCause, unseen, type Wait } from '@/lib/rules/wait';
import { finalizerCause } from './finalizer-cause';

/** A kind that is known not to be served has no objects, and so is no gap. */
function gapsAmong({ graph }: Context, groupKinds: readonly GroupKind[], namespace?: string): GroupKind[] {
  return groupKinds.filter((groupKind) =>
    graph.kind(groupKind) ? !graph.isLive(groupKind, namespace) : !graph.discovery().complete,
  );
}

/** What the finalizer's controller is known to wait for, whether or not that controller is there. */
export function guardWaits(context: Context, record: Terminating, finalizer: string): Wait[] {
  const guard = guardOf(record, finalizer);
  if (!guard) return [];
  const obstacles = [
    ...(guard.obstacles?.(context, record) ?? []),
    ...(guard.subresource === undefined ? [] : removalRefusals(context, record, guard)),
  ];
  const awaited = guard.awaited(context, record).sort(compareRefs);
  const gaps = awaited.length > 0 ? [] : gapsAmong(context, guard.awaitedKinds, record.namespace);
  const waits =
    gaps.length > 0 ? [unseen(context, record, gaps)] : guard.explain(context, record, awaited, finalizer);
  if (obstacles.length === 0) return waits;
  return [...obstacles.map(onCause), ...waits.filter((wait) => wait.on === 'object')];
}

/** Kubernetes' own controller has stalled if all that it waits for is known, none is left, and nothing refuses it. */
function unlessOverdue(context: Context, record: Terminating, judgement: Judgement): Judgement {
  const { name, basis } = judgement;
  const isGuard =
    knownAs(context, name, record.groupKind)?.entry.guard === true && guardOf(record, name) !== undefined;
  const isOverdue =
    basis === 'built-in' &&
    (name === JOB_TRACKING || isGuard) &&
    context.passed(record.deletedAt + patience(context)) &&
    removalRefusals(context, record).length === 0;
  const evidence = [say`Kubernetes should have removed it by now: nothing is left for it to wait for.`];
  return isOverdue ? { ...judgement, verdict: 'unknown', evidence } : judgement;
}

function finalizerWaits(context: Context, record: Terminating, finalizer: string): Wait[] {
  const judgement = judge(context, record, finalizer);
  // The Job controller lets go of a Pod once the kubelet has reported its end.
  if (finalizer === JOB_TRACKING && judgement.basis === 'built-in' && awaitsKubelet(record)) return [];
  const { verdict, basis } = judgement;
  const guard = guardOf(record, finalizer);
  const isCascading = !guard && verdict === 'alive' && basis !== 'built-in';
  // A tool that has gone waits for nothing, while a guard's user is still a reason not to force it.
  const awaited =
    guard?.mayBeForced && verdict === 'dead'
      ? []
      : isCascading
        ? cascadeWaits(context, record)
        : guardWaits(context, record, finalizer);
  if (awaited.length > 0 && verdict !== 'dead' && verdict !== 'down')
    return awaited.map((wait) => ({ ...wait, finalizer }));
  const refusals = guard && !guard.isOutside ? [] : finalizerRefusals(context, record, finalizer);
  const isRefusedAlready = (cause: Cause): boolean =>
    removalRefusals(context, record).some(({ key }) => key === cause.key);
  const causes = [
    finalizerCause(context, record, unlessOverdue(context, record, judgement)),
    ...refusals.filter((cause) => !isRefusedAlready(cause)),
  ];
  return [...awaited, ...causes.map(onCause)].map((wait) => ({ ...wait, finalizer }));
}

function terminatingWaits(context: Context, record: Terminating): Wait[] {
  if (isInGrace(context, record)) return [graceWait(record)];
  const waits = [...new Set(finalizersOf(record))].flatMap((finalizer) =>
    finalizerWaits(context, record, finalizer),
  );
  if (awaitsKubelet(record)) waits.push(...kubeletWaits(context, record));
  const needsUpdate = record.finalizers.some(
    (finalizer) => guardOf(record, finalizer)?.subresource === undefined,
  );
  if (needsUpdate) waits.push(...removalRefusals(context, record).map(onCause));
  return waits.length > 0 ? waits : [inProgress(record, say`${record} has nothing left to wait for.`)];
}

/** For an object that something is waiting to see deleted, although it has no deletion timestamp. */
function undeletedWaits(context: Context, record: ObjectRecord): Wait[] {
  const uncollected = uncollectedWaits(context, record);
  const since = emptyingSince(context, record.namespace);
  if (uncollected.length > 0) return uncollected;
  if (since === undefined) {
    const { operation } = decisionOn(context, record);
    return operation ? admissionOf(context, record, operation, record.createdAt).refusals.map(onCause) : [];
  }
  const { refusals } = admissionOf(context, record, 'DELETE', since);
  return refusals.length > 0
    ? refusals.map(onCause)
    : [inProgress(record, say`${record} is due to be deleted with its namespace.`)];
}

/** The direct waits of one object, by UID. */
export const waitsOf = memoized((context, uid): Wait[] => {
  const record = context.graph.object(uid);
  if (!record) return [];
  return isTerminating(record) ? terminatingWaits(context, record) : undeletedWaits(context, record);
});
