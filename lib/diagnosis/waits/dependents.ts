import { causeOf, deleteFix, releaseFix, removeFinalizerFix } from '@/lib/diagnosis/cause';
import type { Context } from '@/lib/graph/context';
import { unseenKinds } from '@/lib/graph/coverage';
import { defeatsCollector, resolveReference } from '@/lib/graph/references';
import type { Cause } from '@/lib/model/finding';
import { FOREGROUND } from '@/lib/model/finalizers';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import { compareRefs } from '@/lib/model/ref';
import { code, counted, say } from '@/lib/model/sentence';
import { admissionOf } from './admission';
import { awaitCollector } from './collector';
import { inProgress, onCause, onObject, unseen, type Wait } from './wait';

/** A controller may create a child in the moment before it sees its owner's deletion. */
const RACE_MS = 5_000;
const RECREATING_MS = 60_000;

type Terminating = ObjectRecord & { deletedAt: number };

function blocks(dependent: ObjectRecord, ownerUid: string): boolean {
  return dependent.owners.some(({ uid, blockOwnerDeletion }) => uid === ownerUid && blockOwnerDeletion);
}

function recreation(context: Context, owner: Terminating, blocking: ObjectRecord[]): Cause | undefined {
  const seen = context.graph.aftermath(owner.uid)?.newcomers;
  const isOngoing = seen !== undefined && seen.count > 2 && !context.passed(seen.at + RECREATING_MS);
  const late = blocking.find(
    (dependent) => dependent.createdAt > owner.deletedAt + RACE_MS && !isTerminating(dependent),
  );
  const newcomer = isOngoing ? seen.last : late;
  if (!newcomer) return undefined;
  const manager = isOngoing ? seen.manager : late?.managers[0]?.name;
  const who = manager ? code(manager, newcomer) : 'something';
  return causeOf(
    'recreated-dependents',
    owner,
    say`${owner} never runs out of dependents: ${who} goes on creating them, such as ${newcomer}, although it is being deleted.`,
    {
      permanent: isOngoing,
      advice: say`That controller should leave a terminating owner alone. Stop it for a moment, or delete this object again in the background.`,
      fixes: [{ ...deleteFix(owner), label: 'Delete in the background' }],
    },
  );
}

/** The owner's own UPDATE, or nothing in sight, is all that is left. */
function lastStep(context: Context, owner: Terminating, finalizer: string): Wait[] {
  const gaps = unseenKinds(context.graph, owner.namespace).filter((kind) => !kind.includes('/'));
  if (gaps.length > 0) return [unseen(owner, gaps)];
  const { refusals, doubts } = admissionOf(context, owner, 'UPDATE', owner.deletedAt);
  if (refusals.length > 0) return refusals.map(onCause);
  const symptom = say`${owner} has no dependent left to wait for`;
  const fixes = [removeFinalizerFix(owner, finalizer)];
  return [awaitCollector(context, owner, { ownerUid: owner.uid, symptom, doubts, finalizer, fixes })];
}

/** A blocking reference counts by its UID alone, even one that the collector cannot resolve. */
export function foregroundWaits(context: Context, owner: Terminating, finalizer: string): Wait[] {
  const blocking = context.graph
    .dependents(owner.uid)
    .filter((dependent) => blocks(dependent, owner.uid))
    .sort(compareRefs);
  const recreated = recreation(context, owner, blocking);
  if (recreated) return [onCause(recreated), ...blocking.map(onObject)];
  return blocking.length > 0 ? blocking.map(onObject) : lastStep(context, owner, finalizer);
}

/** The collector must take the reference off every dependent before it lets the owner go. */
export function releaseWaits(context: Context, owner: Terminating, finalizer: string): Wait[] {
  const dependents = context.graph.dependents(owner.uid).sort(compareRefs);
  if (dependents.length === 0) return lastStep(context, owner, finalizer);
  const admissions = dependents.map((dependent) =>
    admissionOf(context, dependent, 'UPDATE', owner.deletedAt),
  );
  const refusals = admissions.flatMap((admission) => admission.refusals);
  if (refusals.length > 0) return refusals.map(onCause);
  const symptom = say`${owner} has yet to release ${counted(dependents.length, 'dependent')}`;
  const doubts = admissions.find((admission) => admission.doubts.length > 0)?.doubts ?? [];
  return [awaitCollector(context, owner, { ownerUid: owner.uid, symptom, doubts })];
}

/** Why an object that blocks a foreground deletion is not even terminating. Nothing if it blocks none. */
export function uncollectedWaits(context: Context, dependent: ObjectRecord): Wait[] {
  const references = dependent.owners.map((reference) => ({
    reference,
    ...resolveReference(context.graph, dependent, reference),
  }));
  const isWaiting = (owner: ObjectRecord | undefined): owner is Terminating =>
    owner !== undefined && isTerminating(owner) && owner.finalizers.includes(FOREGROUND);
  const owner = references.flatMap((found) =>
    found.reference.blockOwnerDeletion && isWaiting(found.owner) ? [found.owner] : [],
  )[0];
  if (!owner) return [];

  const defeating = references.find(({ state }) => defeatsCollector(state));
  if (defeating) {
    const { apiVersion, kind } = defeating.reference;
    const why =
      defeating.state === 'wrong-scope'
        ? say`a cluster-scoped object cannot have a namespaced owner`
        : say`it refers to ${code(`${apiVersion} ${kind}`, dependent)}, which this cluster does not serve`;
    const summary = say`${dependent} will never be deleted by the garbage collector, because ${why}.`;
    const advice = say`Delete it or, if it should survive, drop its reference to ${owner}.`;
    const fixes = [deleteFix(dependent), releaseFix(dependent, owner.uid)];
    return [
      onCause(
        causeOf('uncollectable-dependent', dependent, summary, {
          shared: owner.uid,
          permanent: true,
          advice,
          fixes,
        }),
      ),
    ];
  }
  const unknown = references.filter(({ state }) => state === 'unknown');
  if (unknown.length > 0)
    return [
      unseen(
        dependent,
        unknown.map(({ reference }) => reference.kind),
      ),
    ];

  // With another living owner, the collector only takes the reference off.
  const survives = references.some((found) => found.state === 'valid' && !isWaiting(found.owner));
  const { refusals, doubts } = admissionOf(
    context,
    dependent,
    survives ? 'UPDATE' : 'DELETE',
    owner.deletedAt,
  );
  if (refusals.length > 0) return refusals.map(onCause);
  const symptom = say`${dependent} should be ${survives ? 'released from' : 'deleted with'} ${owner}`;
  if (dependent.createdAt > owner.deletedAt + RACE_MS) return [inProgress(dependent, say`${symptom}.`)];
  return [awaitCollector(context, dependent, { ownerUid: owner.uid, symptom, doubts })];
}
