import { factsOf } from '@/lib/model/facts';
import { FOREGROUND, JOB_TRACKING, ORPHAN } from '@/lib/model/finalizers';
import { POD, SERVICE, VOLUME } from '@/lib/model/kinds';
import type { ObjectRecord, OwnerReference } from '@/lib/model/record';
import { advance, stagesOf } from './built-ins';
import { dependentsOf, queueForCollector, queueRetry } from './collector';
import type { Controllers, Simulation } from './simulation';
import { isHeldBy, type Subject } from './subject';

/** For a finalizer whose work is not modelled. */
function isRemovedUnasked(
  { world, liveControllersAct }: Simulation,
  holder: Subject,
  finalizer: string,
): boolean {
  const { verdict, basis } = world.judge(holder.record, finalizer);
  if (verdict !== 'alive') return false;
  if (basis !== 'built-in') return liveControllersAct;
  return finalizer === JOB_TRACKING || !world.diagnosis.blockerOf(holder.record, finalizer);
}

function finalize(simulation: Simulation, holder: Subject, finalizer: string): void {
  if (!isHeldBy(holder, finalizer)) return;
  const { world } = simulation;
  const { record } = holder;
  const stages = stagesOf(record, finalizer);
  if (!(stages ? advance(simulation, holder, stages) : isRemovedUnasked(simulation, holder, finalizer)))
    return;
  const obstacles = [...(stages ? world.stalling(record, finalizer) : []), ...world.refusingUpdate(record)];
  // A step of its own, since the collector's other workers go on between the check and the write.
  simulation.later(holder, () =>
    simulation.unless(obstacles, holder, () => {
      if (!isHeldBy(holder, finalizer)) return;
      simulation.setFinalizers(
        holder,
        holder.finalizers.filter((name) => name !== finalizer),
      );
    }),
  );
}

function queueFinalizers(simulation: Simulation, holder: Subject): void {
  for (const finalizer of holder.finalizers) {
    simulation.later(holder, () => finalize(simulation, holder, finalizer));
  }
}

/** Has a terminating object look again at what it waits for. */
export function wake(simulation: Simulation, holder: Subject): void {
  if (holder.fate !== 'stuck') return;
  if (holder.involved) queueFinalizers(simulation, holder);
  else simulation.involve(holder);
}

function waitingOwners(simulation: Simulation, references: readonly OwnerReference[]): Subject[] {
  const owners: Subject[] = [];
  for (const { uid, blockOwnerDeletion } of references) {
    const owner = simulation.find(uid);
    if (owner && (isHeldBy(owner, ORPHAN) || (blockOwnerDeletion && isHeldBy(owner, FOREGROUND))))
      owners.push(owner);
  }
  return owners;
}

/** The terminating objects that may wait for this one though no reference links them. */
function waitingContainers(simulation: Simulation, record: ObjectRecord): Subject[] {
  const { world } = simulation;
  const volumeName = factsOf(record, 'claim')?.volumeName;
  const volume = volumeName === undefined ? undefined : world.graph.named(VOLUME, undefined, volumeName);
  const storage = record.groupKind === POD ? simulation.claimsHeldBy(record) : volume ? [volume] : [];
  return [...world.containersOf(record), ...storage]
    .map((container) => simulation.of(container))
    .filter(({ fate }) => fate === 'stuck');
}

/** What other controllers delete once this has gone, with no reference to go by. */
function followers({ world }: Simulation, record: ObjectRecord): readonly ObjectRecord[] {
  const endpoints =
    record.groupKind === SERVICE && world.graph.named('Endpoints', record.namespace, record.name);
  return endpoints ? [endpoints] : (world.boundPods.get(record.uid) ?? []);
}

export const KUBERNETES: Controllers = {
  onTerminating(simulation, subject) {
    if (subject.finalizers.length > 0) queueFinalizers(simulation, subject);
    else simulation.later(subject, () => simulation.removeIfFree(subject));
    simulation.later(subject, () => {
      if (subject.fate === 'gone') return;
      for (const owner of waitingOwners(simulation, subject.owners)) simulation.involve(owner);
      for (const container of waitingContainers(simulation, subject.record)) wake(simulation, container);
    });
  },

  onOwnersChanged(simulation, subject, before) {
    queueRetry(simulation, subject, before);
    for (const owner of waitingOwners(simulation, before)) wake(simulation, owner);
  },

  onGone(simulation, subject) {
    const { record } = subject;
    for (const dependent of dependentsOf(simulation, subject)) queueForCollector(simulation, dependent);
    for (const owner of waitingOwners(simulation, subject.owners)) wake(simulation, owner);
    for (const container of waitingContainers(simulation, record)) wake(simulation, container);
    for (const freed of simulation.world.obstructedBy(record)) wake(simulation, simulation.of(freed));
    for (const follower of followers(simulation, record)) {
      simulation.scheduler.add(() => simulation.delete(simulation.of(follower)));
    }
  },
};
