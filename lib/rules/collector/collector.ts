// The garbage collector's decision on one dependent: `attemptToDeleteItem` in pkg/controller/garbagecollector.
import type { Context } from '@/lib/graph/context';
import { countsAsAbsent, defeatsCollector, resolveReference } from '@/lib/graph/references';
import { FOREGROUND } from '@/lib/model/objects/finalizers';
import { isHeldBy, isTerminating, type ObjectRecord, type OwnerReference } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { admissionOf } from '@/lib/rules/requests/admission';
import { updateRefusals } from '@/lib/rules/requests/refusals';
import type { Client, Reconciler } from '@/lib/rules/rule';

/** `waiting`: the owner is being deleted in the foreground. */
type Standing = 'solid' | 'unseen' | 'waiting' | 'absent' | 'unresolvable';

interface Decision {
  /** UPDATE only takes references off, as the object has another owner. Absent if there is nothing to do. */
  operation?: 'UPDATE' | 'DELETE';
  kept: OwnerReference[];
  standings: Standing[];
}

function standingOf(
  { graph }: Context,
  dependent: ObjectRecord,
  reference: OwnerReference,
  remembers: () => boolean,
): Standing {
  const { state, owner } = resolveReference(graph, dependent, reference);
  if (state === 'unresolvable' && !owner && remembers()) return 'absent';
  if (defeatsCollector(state)) return 'unresolvable';
  if (countsAsAbsent(state)) return 'absent';
  if (state === 'unknown') return 'unseen';
  return isHeldBy(owner, FOREGROUND) ? 'waiting' : 'solid';
}

/** It never touches the references of an object that is terminating. */
export function decisionOn(
  context: Context,
  record: ObjectRecord,
  remembers = (): boolean => false,
): Decision {
  const standings = record.owners.map((reference) => standingOf(context, record, reference, remembers));
  const kept = record.owners.filter(
    (_, index) => standings[index] === 'solid' || standings[index] === 'unseen',
  );
  if (isTerminating(record) || standings.includes('unresolvable') || kept.length === standings.length)
    return { kept, standings };
  return { operation: kept.length > 0 ? 'UPDATE' : 'DELETE', kept, standings };
}

/**
 * Losing a reference does not bring an object to the collector's notice, so it matters only where that reference had
 * made the collector give up. It keeps retrying an owner's kind that it cannot resolve, but forgets a cluster-scoped
 * object with a namespaced owner until something else happens to remind it.
 */
function isRetried(client: Client, record: ObjectRecord): boolean {
  const states = record.owners.map(
    (reference) => resolveReference(client.before.graph, record, reference).state,
  );
  if (states.find(defeatsCollector) === 'wrong-scope') return client.maybe();
  return states.some((state) => defeatsCollector(state) || countsAsAbsent(state));
}

/**
 * It looks in its `absentOwnerCache` before it resolves a kind, so until it restarts it knows an owner that went with its
 * CRD to be absent. It would have acted on that already, unless it was refused or another reference defeated it.
 */
function mayRemember(client: Client, record: ObjectRecord): boolean {
  const { before } = client;
  const earlier = before.graph.object(record.uid) ?? record;
  const wasDefeated = earlier.owners
    .filter(({ uid }) => !record.owners.some((owner) => owner.uid === uid))
    .some((lost) => defeatsCollector(resolveReference(before.graph, earlier, lost).state));
  const refusals = [
    ...admissionOf(before, earlier, 'DELETE', 0).refusals,
    ...updateRefusals(before, earlier, 0),
  ];
  return (wasDefeated || refusals.length > 0) && client.maybe();
}

export const collector: Reconciler = {
  watch(client, { before, after }) {
    if (!after) return client.context.graph.dependents(before.uid);
    if (after.owners === before.owners || after.owners.length === 0) return [];
    const isNew = ({ uid }: OwnerReference): boolean => !before.owners.some((owner) => owner.uid === uid);
    return after.owners.some(isNew) || isRetried(client, before) ? [after] : [];
  },

  reconcile(client, record) {
    client.reach(record);
    if (isTerminating(record)) return;
    const { operation, kept, standings } = decisionOn(client.context, record, () =>
      mayRemember(client, record),
    );
    if (standings.includes('unseen')) client.assume(say`Some owners cannot be seen, and are taken to exist.`);
    if (operation === 'UPDATE') client.setOwners(record, kept);
    if (operation !== 'DELETE') return;

    const dependents = standings.includes('waiting') ? client.context.graph.dependents(record.uid) : [];
    // Its guard against cycles, which also fires where there is none: the owners then stop waiting.
    const mayBeCycle = dependents.some((dependent) => client.hasHeld(dependent, FOREGROUND));
    if (mayBeCycle && record.owners.some((owner) => owner.blockOwnerDeletion)) {
      const unblocked = record.owners.map((owner) => ({ ...owner, blockOwnerDeletion: false }));
      // Its own patch fails the precondition of its delete, so it starts again, in a race with those owners.
      if (client.setOwners(record, unblocked)) client.enqueue(collector, record);
    } else client.delete(record, { propagation: dependents.length > 0 ? 'Foreground' : undefined });
  },

  backlog: ({ graph }) => [
    ...graph.indexKeys('unmatched').flatMap((key) => graph.indexed('unmatched', key)),
    // Those that do not block as well, for which the owner does not wait.
    ...graph.indexed('terminatingHolders', FOREGROUND).flatMap(({ uid }) => graph.dependents(uid)),
  ],
};
