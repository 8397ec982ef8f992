import type { Entry } from '@/lib/controllers/catalogue/entry';
import { causeOf } from '@/lib/diagnosis/cause';
import { knownAs } from '@/lib/controllers/catalogue/catalogue';
import { type Context, memoized, patience, SETTLE_MS } from '@/lib/graph/context';
import { judge } from '@/lib/controllers/judge';
import { factsOf } from '@/lib/model/facts';
import { NAMESPACE } from '@/lib/model/kinds';
import type { Cause } from '@/lib/model/finding';
import { JOB_TRACKING, NAMESPACE_CONTENTS } from '@/lib/model/finalizers';
import { finalizersOf, isTerminating, type ObjectRecord } from '@/lib/model/record';
import { say } from '@/lib/model/sentence';
import type { Judgement } from '@/lib/model/verdict';
import { admissionOf } from './admission';
import { emptyingSince, instanceWaits, namespaceWaits } from './containers';
import { foregroundWaits, releaseWaits, uncollectedWaits } from './dependents';
import { finalizerCause } from './finalizer-cause';
import { awaitsKubelet, graceWait, isInGrace, kubeletWait } from './kubelet';
import { attachmentWaits, attributesClassWaits, boundVolumeWaits, claimWaits } from './volumes';
import { inProgress, onCause, type Wait } from './wait';

type Terminating = ObjectRecord & { deletedAt: number };
type Guard = (context: Context, record: Terminating, finalizer: string) => Wait[];

const GUARDS: Record<NonNullable<Entry['waitsFor']>, Guard> = {
  'blocking-dependents': foregroundWaits,
  release: releaseWaits,
  contents: (context, record) =>
    factsOf(record, 'namespace')?.specFinalizers.includes(NAMESPACE_CONTENTS) === false
      ? []
      : namespaceWaits(context, record),
  instances: instanceWaits,
  pods: claimWaits,
  claim: boundVolumeWaits,
  attachments: attachmentWaits,
  'class-users': attributesClassWaits,
};

/** What the finalizer's controller is known to wait for, whether or not that controller is there. */
export function guardWaits(context: Context, record: Terminating, finalizer: string): Wait[] {
  const waitsFor = knownAs(context, finalizer, record.groupKind)?.entry.waitsFor;
  return waitsFor ? GUARDS[waitsFor](context, record, finalizer) : [];
}

/** Kubernetes' own controller has stalled if all that it waits for is known, none is left, and nothing refuses it. */
function unlessOverdue(context: Context, record: Terminating, judgement: Judgement): Judgement {
  const { guard, waitsFor } = knownAs(context, judgement.name, record.groupKind)?.entry ?? {};
  const isOverdue =
    judgement.basis === 'built-in' &&
    (judgement.name === JOB_TRACKING || (guard === true && waitsFor !== undefined)) &&
    context.passed(record.deletedAt + patience(context)) &&
    obstaclesTo(context, record).length === 0;
  const evidence = [say`Kubernetes should have removed it by now: nothing is left for it to wait for.`];
  return isOverdue ? { ...judgement, verdict: 'unknown', evidence } : judgement;
}

function finalizerWaits(context: Context, record: Terminating, finalizer: string): Wait[] {
  const judgement = judge(context, record, finalizer);
  // The Job controller lets go of a Pod once the kubelet has reported its end.
  if (finalizer === JOB_TRACKING && judgement.basis === 'built-in' && awaitsKubelet(record)) return [];
  const guards = guardWaits(context, record, finalizer);
  const isExplained = guards.length > 0 && judgement.verdict !== 'dead' && judgement.verdict !== 'down';
  const waits = isExplained
    ? guards
    : [...guards, onCause(finalizerCause(context, record, unlessOverdue(context, record, judgement)))];
  return waits.map((wait) => ({ ...wait, finalizer }));
}

/** A namespace that was forced through `/finalize` leaves its contents stored and unwritable. */
export const isNamespaceGone = memoized((context, name): boolean => {
  const { graph } = context;
  if (!name || graph.named(NAMESPACE, undefined, name) || !graph.isLive(NAMESPACE, name)) return false;
  return context.passed((graph.namespaceLeftAt(name) ?? 0) + SETTLE_MS);
});

export function namespaceGoneCause(record: ObjectRecord): Cause {
  return causeOf(
    'namespace-gone',
    record,
    say`${record} is still stored although its namespace no longer exists, so every update to it fails.`,
    {
      shared: record.namespace,
      permanent: true,
      advice: say`Create the namespace again, clear what blocks its objects, and delete it normally. Otherwise they return, Secrets included, for whoever next uses that name.`,
    },
  );
}

/** What keeps anyone from removing a finalizer. */
function obstaclesTo(context: Context, record: Terminating): Cause[] {
  const { refusals } = admissionOf(context, record, 'UPDATE', record.deletedAt);
  return isNamespaceGone(context, record.namespace) ? [...refusals, namespaceGoneCause(record)] : refusals;
}

function terminatingWaits(context: Context, record: Terminating): Wait[] {
  if (isInGrace(context, record)) return [graceWait(record)];
  const waits = [...new Set(finalizersOf(record))].flatMap((finalizer) =>
    finalizerWaits(context, record, finalizer),
  );
  if (awaitsKubelet(record)) {
    // The kubelet's confirmation is a DELETE, which admission can refuse like any other.
    const { refusals } = admissionOf(context, record, 'DELETE', record.deletedAt);
    waits.push(kubeletWait(context, record), ...refusals.map(onCause));
  }
  if (record.finalizers.length > 0) waits.push(...obstaclesTo(context, record).map(onCause));
  return waits.length > 0 ? waits : [inProgress(record, say`${record} has nothing left to wait for.`)];
}

/** For an object that something is waiting to see deleted, although it has no deletion timestamp. */
function undeletedWaits(context: Context, record: ObjectRecord): Wait[] {
  const uncollected = uncollectedWaits(context, record);
  const since = emptyingSince(context, record.namespace);
  if (uncollected.length > 0 || since === undefined) return uncollected;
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
