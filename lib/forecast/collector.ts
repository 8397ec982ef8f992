import { countsAsAbsent, defeatsCollector, resolveReference } from '@/lib/graph/references';
import { FOREGROUND } from '@/lib/model/finalizers';
import type { OwnerReference } from '@/lib/model/record';
import { say } from '@/lib/model/sentence';
import type { Simulation } from './simulation';
import { isHeldBy, refersTo, type Subject } from './subject';

/** `waiting`: the owner is being deleted in the foreground. */
type Standing = 'solid' | 'waiting' | 'absent' | 'unresolvable';

function standingOf(simulation: Simulation, dependent: Subject, reference: OwnerReference): Standing {
  const { world } = simulation;
  const { state, owner } = resolveReference(world.graph, dependent.record, reference);
  if (defeatsCollector(state)) return 'unresolvable';
  if (countsAsAbsent(state)) return 'absent';
  if (state === 'unknown' || !owner) {
    world.assumptions.set('owners', say`Some owners cannot be seen, and are taken to exist.`);
    return 'solid';
  }
  const subject = simulation.of(owner);
  if (subject.fate === 'gone') return 'absent';
  return isHeldBy(subject, FOREGROUND) ? 'waiting' : 'solid';
}

export function dependentsOf(simulation: Simulation, owner: Subject): Subject[] {
  return simulation.world
    .dependents(owner.record.uid)
    .map((record) => simulation.of(record))
    .filter((dependent) => refersTo(dependent, owner));
}

/** The collector's decision on one dependent. It never touches the references of one that is terminating. */
function collect(simulation: Simulation, subject: Subject): void {
  if (subject.fate !== 'stays' || subject.owners.length === 0) return;
  const { world } = simulation;
  const standings = subject.owners.map((reference) => standingOf(simulation, subject, reference));
  if (standings.includes('unresolvable')) return;

  if (standings.includes('solid')) {
    const kept = subject.owners.filter((_, index) => standings[index] === 'solid');
    if (kept.length === subject.owners.length) return;
    simulation.unless(world.refusingUpdate(subject.record), subject, () =>
      simulation.setOwners(subject, kept),
    );
    return;
  }

  const dependents = standings.includes('waiting') ? dependentsOf(simulation, subject) : [];
  // Its guard against cycles, which also fires where there is none: the owners then stop waiting.
  const mayBeCycle = dependents.some((dependent) => dependent.deletingDependents);
  if (mayBeCycle && subject.owners.some((owner) => owner.blockOwnerDeletion)) {
    const unblocked = subject.owners.map((owner) => ({ ...owner, blockOwnerDeletion: false }));
    simulation.unless(world.refusingUpdate(subject.record), subject, () => {
      simulation.setOwners(subject, unblocked);
      // Its own patch fails the precondition of its delete, so it starts again, in a race with those owners.
      queueForCollector(simulation, subject);
    });
    return;
  }
  simulation.unless(world.refusingDelete(subject.record), subject, () =>
    simulation.delete(subject, dependents.length > 0 ? 'Foreground' : undefined),
  );
}

export function queueForCollector(simulation: Simulation, subject: Subject): void {
  simulation.involve(subject);
  simulation.later(subject, () => collect(simulation, subject));
}

/**
 * Losing a reference does not bring an object to the collector's notice, so it matters only where that reference had
 * made the collector give up. It keeps retrying an owner's kind that it cannot resolve, but forgets a cluster-scoped
 * object with a namespaced owner until something else happens to remind it.
 */
export function queueRetry(
  simulation: Simulation,
  subject: Subject,
  before: readonly OwnerReference[],
): void {
  if (subject.owners.length === 0) return;
  const states = before.map(
    (reference) => resolveReference(simulation.world.graph, subject.record, reference).state,
  );
  const isForgotten = states.find(defeatsCollector) === 'wrong-scope' && simulation.scheduler.random() < 0.5;
  const isRetried = states.some((state) => defeatsCollector(state) || countsAsAbsent(state));
  if (isRetried && !isForgotten) queueForCollector(simulation, subject);
}

/** Each dependent is patched by itself, so each can race with the loss of another owner. */
export function queueRelease(simulation: Simulation, dependent: Subject, owner: Subject): void {
  const release = (): void =>
    simulation.setOwners(
      dependent,
      dependent.owners.filter(({ uid }) => uid !== owner.record.uid),
    );
  simulation.involve(dependent);
  simulation.later(dependent, () =>
    simulation.unless(simulation.world.refusingUpdate(dependent.record), dependent, release),
  );
}
