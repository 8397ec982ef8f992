// Foreground deletion: `processDeletingDependentsItem` in pkg/controller/garbagecollector.
import type { Context } from '@/lib/graph/context';
import { defeatsCollector, resolveReference } from '@/lib/graph/references';
import { FOREGROUND } from '@/lib/model/objects/finalizers';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { isHeldBy, isTerminating, type ObjectRecord, type Terminating } from '@/lib/model/objects/record';
import { code, say } from '@/lib/model/text/sentence';
import { causeOf, deleteFix, releaseFix } from '@/lib/rules/cause';
import { admissionOf } from '@/lib/rules/requests/admission';
import type { Guard } from '@/lib/rules/rule';
import { inProgress, onCause, onObject, unseen, type Wait } from '@/lib/rules/wait';
import { collector, decisionOn } from './collector';
import { awaitCollector, lastStep } from './progress';

/** A controller may create a child in the moment before it sees its owner's deletion. */
const RACE_MS = 5_000;
const RECREATING_MS = 60_000;

function recreation(context: Context, owner: Terminating, blocking: ObjectRecord[]): Cause | undefined {
  const seen = context.graph.deletionProgress(owner.uid)?.newcomers;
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

export const foreground: Guard = {
  handles: (_, finalizer) => finalizer === FOREGROUND,

  awaitedKinds: [],

  // A blocking reference counts by its UID alone, even one that the collector cannot resolve.
  awaited: ({ graph }, owner) =>
    graph
      .dependents(owner.uid)
      .filter(({ owners }) =>
        owners.some(({ uid, blockOwnerDeletion }) => uid === owner.uid && blockOwnerDeletion),
      ),

  work(client, owner) {
    for (const dependent of client.context.graph.dependents(owner.uid)) client.enqueue(collector, dependent);
  },

  explain(context, owner, blocking, finalizer) {
    const recreated = recreation(context, owner, blocking);
    if (recreated) return [onCause(recreated), ...blocking.map(onObject)];
    return blocking.length > 0 ? blocking.map(onObject) : lastStep(context, owner, finalizer);
  },
};

/** Why an object that blocks a foreground deletion is not even terminating. Nothing if it blocks none. */
export function uncollectedWaits(context: Context, dependent: ObjectRecord): Wait[] {
  const references = dependent.owners.map((reference) => ({
    reference,
    ...resolveReference(context.graph, dependent, reference),
  }));
  const owner = references.flatMap((found) =>
    found.reference.blockOwnerDeletion && isHeldBy(found.owner, FOREGROUND) ? [found.owner] : [],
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
        context,
        dependent,
        unknown.map(({ reference }) => reference.kind),
      ),
    ];

  const survives = decisionOn(context, dependent).operation === 'UPDATE';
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
