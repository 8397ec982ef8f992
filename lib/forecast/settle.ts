import { judge } from '@/lib/controllers/judge';
import { ORPHAN } from '@/lib/model/objects/finalizers';
import { CRD, NAMESPACE } from '@/lib/model/objects/kinds';
import { finalizersOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { Steps } from '@/lib/async/steps';
import { collector } from '@/lib/rules/collector/collector';
import { afterDelete } from '@/lib/rules/requests/deletion';
import { guardOf } from '@/lib/rules/rules';
import { afterUpdate } from '@/lib/model/actions/edit';
import { Simulation } from './simulation';
import type { Round, World } from './world';

/** Makes the writes, which have had their dry run, and lets Kubernetes answer them. */
export function* playRound(simulation: Simulation, { writes, entrusted, serves }: Round): Steps {
  if (serves?.every((uid) => !simulation.overlay.get(uid))) return;
  for (const { target, edit } of writes) {
    simulation.later(target, (current) => {
      // In this ordering it was never deleted, so it holds nothing up.
      if (edit.type === 'update' && isTerminating(target) && !isTerminating(current)) return;
      simulation.write(
        current,
        edit.type === 'delete' ? afterDelete(simulation.context, current, edit) : afterUpdate(current, edit),
      );
    });
  }
  for (const { uid, finalizer } of entrusted ?? []) simulation.finalizing.entrustOne(uid, finalizer);
  yield* simulation.queue.drain();
}

/** What they delete may be a manager too, so it goes on while anything changes. */
function* raceDyingControllers(simulation: Simulation): Steps {
  for (let reached = -1; reached !== simulation.reached.size;) {
    reached = simulation.reached.size;
    simulation.finalizing.letDyingControllersWork();
    yield* simulation.queue.drain();
  }
}

/** Plays the world's course in the ordering that the seed picks. */
export function* settle(world: World, seed: number): Steps<Simulation> {
  const simulation = new Simulation(world, seed);
  const { underWay = [], rounds } = world.course;
  for (const record of underWay) {
    if (isTerminating(record)) simulation.reach(record);
    else simulation.enqueue(collector, record);
  }
  if (underWay.length > 0) yield* simulation.queue.drain();
  for (const round of rounds) yield* playRound(simulation, round);
  yield* raceDyingControllers(simulation);
  return simulation;
}

/** Goes on from there with the controllers outside Kubernetes, in rounds, since one may delete another. */
export function* letLiveControllersAct(simulation: Simulation): Steps {
  while (simulation.finalizing.entrust() || simulation.awaitsOutsiders) {
    simulation.letOutsidersAct();
    yield* simulation.queue.drain();
    yield* raceDyingControllers(simulation);
  }
}

/** Forcing a container would strand its contents, and forcing an `orphan` would delete what it keeps. */
function clear(simulation: Simulation, holder: ObjectRecord): void {
  if ([NAMESPACE, CRD].includes(holder.groupKind)) {
    const contents = finalizersOf(holder).flatMap((finalizer) =>
      finalizer === ORPHAN ? [] : (guardOf(holder, finalizer)?.awaited(simulation.context, holder) ?? []),
    );
    for (const record of contents) simulation.later(record, (current) => simulation.delete(current));
    if (contents.length > 0) return;
  }
  // A controller that is down, or out of sight, may yet do its own clean-up.
  for (const finalizer of holder.finalizers) {
    const guard = guardOf(holder, finalizer);
    if (
      guard?.isOutside &&
      isTerminating(holder) &&
      judge(simulation.context, holder, finalizer).verdict !== 'dead'
    )
      guard.work?.(simulation, holder, guard.awaited(simulation.context, holder));
  }
  if (!holder.finalizers.includes(ORPHAN)) simulation.write(holder, undefined);
}

/** Goes on from there as if somebody cleared every hang, for as long as that gets anything further. */
export function* clearHangs(simulation: Simulation): Steps {
  simulation.admitAll();
  const progress = (): string => `${simulation.reached.size} ${simulation.overlay.size}`;
  for (let last = ''; last !== progress();) {
    simulation.letOutsidersAct();
    yield* simulation.queue.drain();
    last = progress();
    for (const holder of simulation.stuck())
      simulation.later(holder, (current) => clear(simulation, current));
    yield* simulation.queue.drain();
    if (simulation.awaitsOutsiders) last = '';
  }
}
