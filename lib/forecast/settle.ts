import type { Steps } from '@/lib/model/steps';
import { queueForCollector } from './collector';
import { KUBERNETES, wake } from './controllers';
import { finalizersAfter, ownersAfter, type Write } from './edit';
import { Simulation } from './simulation';
import { surplusesOf } from './surplus';
import type { World } from './world';

function apply(simulation: Simulation, { target, edit }: Write): void {
  const subject = simulation.of(target);
  if (subject.fate === 'gone') return;
  if (edit.type === 'delete') {
    simulation.delete(subject, edit.propagation);
    return;
  }
  if (edit.dropOwners ?? edit.addOwners ?? edit.unblockOwner) {
    simulation.setOwners(subject, ownersAfter(subject.owners, edit));
    if (edit.addOwners) queueForCollector(simulation, subject);
  }
  simulation.setFinalizers(subject, finalizersAfter(subject.finalizers, edit));
}

function scaleDown(simulation: Simulation): void {
  const { world, scheduler } = simulation;
  for (const { pods, count } of surplusesOf(world.graph, world.writes)) {
    const shuffled = pods
      .map((pod) => ({ pod, place: scheduler.random() }))
      .sort((a, b) => a.place - b.place);
    for (const { pod } of shuffled.slice(0, count)) simulation.delete(simulation.of(pod));
  }
}

/** Makes the writes and lets Kubernetes answer them, in the ordering that the seed picks. */
export function* settle(world: World, seed: number): Steps<Simulation> {
  const simulation = new Simulation(world, KUBERNETES, seed);
  for (const write of world.writes) simulation.scheduler.add(() => apply(simulation, write));
  yield* simulation.scheduler.drain();
  scaleDown(simulation);
  yield* simulation.scheduler.drain();
  return simulation;
}

/** Goes on from there, with every outside controller that is alive removing its finalizers. */
export function* letLiveControllersAct(simulation: Simulation): Steps {
  simulation.liveControllersAct = true;
  for (const subject of [...simulation.subjects.values()]) if (subject.involved) wake(simulation, subject);
  yield* simulation.scheduler.drain();
}
