import { knownAs } from '@/lib/controllers/catalogue/catalogue';
import { judge } from '@/lib/controllers/judge';
import { judgeUnlessStalled } from '@/lib/diagnosis/waits/stalled';
import type { Overlay } from '@/lib/graph/overlay';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { JOB_TRACKING } from '@/lib/model/objects/finalizers';
import {
  finalizersOf,
  isHeldBy,
  isTerminating,
  type ObjectRecord,
  type Terminating,
} from '@/lib/model/objects/record';
import { deletesPodsFirst, emptyingSince } from '@/lib/rules/containers/namespace';
import { removalRefusals } from '@/lib/rules/requests/refusals';
import { finalizerRefusals } from '@/lib/rules/requests/removal';
import type { Client, Guard } from '@/lib/rules/rule';
import { guardOf } from '@/lib/rules/rules';
import { withoutFinalizer } from '@/lib/model/actions/edit';
import type { WorkQueue } from './work-queue';
import { byUid } from './world';

/** The simulated API server, as a finalizer's controller uses it. */
interface Finalizable extends Client {
  readonly overlay: Overlay;
  readonly queue: WorkQueue;
  readonly reached: ReadonlyMap<string, ObjectRecord>;
  stuck(): Terminating[];
  passes(record: ObjectRecord, refusals: readonly Cause[]): boolean;
  write(before: ObjectRecord, after: ObjectRecord | undefined): void;
}

/** What the controller of any finalizer does in one ordering: it waits as its guard says, and then lets go. */
export class Finalizing {
  /** `uid finalizer`, for each that a controller outside Kubernetes has been trusted to remove. */
  private readonly entrusted = new Set<string>();
  /** By `uid finalizer`: how many awaited objects have yet to change before it is worth looking again. */
  private readonly countdowns = new Map<string, { left: number }>();

  constructor(private readonly simulation: Finalizable) {}

  wake(record: ObjectRecord): void {
    for (const finalizer of isTerminating(record) ? finalizersOf(record) : []) {
      const mayBeRemoved =
        guardOf(record, finalizer) !== undefined ||
        this.isOfKubernetes(record, finalizer) ||
        this.entrusted.has(`${record.uid} ${finalizer}`);
      if (mayBeRemoved) this.enqueue(record.uid, finalizer);
    }
  }

  /** Hands out every finalizer whose controller is alive after what has happened so far. False if there is none. */
  entrust(): boolean {
    const { size } = this.entrusted;
    for (const holder of this.simulation.stuck()) {
      for (const finalizer of finalizersOf(holder)) {
        if (this.entrusted.has(`${holder.uid} ${finalizer}`)) continue;
        const { verdict, basis } = judge(this.simulation.context, holder, finalizer);
        if (verdict === 'alive' && basis !== 'built-in') this.entrustOne(holder.uid, finalizer);
      }
    }
    return this.entrusted.size > size;
  }

  /** A controller that the action stops may get its clean-up done first, though nothing relies on that. */
  letDyingControllersWork(): void {
    const { simulation } = this;
    const { context, before } = simulation;
    for (const holder of simulation.stuck()) {
      for (const finalizer of holder.finalizers) {
        const guard = guardOf(holder, finalizer);
        if (!guard?.isOutside || !guard.work || judge(context, holder, finalizer).verdict === 'alive')
          continue;
        const { verdict, controller } = judge(before, holder, finalizer);
        const { namespace } = holder;
        const stopsFirst =
          controller?.object.namespace === namespace &&
          emptyingSince(context, namespace) !== undefined &&
          deletesPodsFirst(context);
        if (verdict === 'alive' && !stopsFirst && simulation.maybe())
          guard.work(simulation, holder, guard.awaited(context, holder));
      }
    }
  }

  entrustOne(uid: string, finalizer: string): void {
    this.entrusted.add(`${uid} ${finalizer}`);
    this.enqueue(uid, finalizer);
  }

  /** The catalogue rules out most, and costs far less than a verdict. */
  private isOfKubernetes(holder: ObjectRecord, finalizer: string): boolean {
    const { before } = this.simulation;
    return (
      knownAs(before, finalizer, holder.groupKind)?.entry.builtIn === true &&
      judge(before, holder, finalizer).basis === 'built-in'
    );
  }

  private enqueue(uid: string, finalizer: string): void {
    const { queue, overlay } = this.simulation;
    queue.enqueue(finalizer, uid, () => {
      const holder = overlay.get(uid);
      if (isHeldBy(holder, finalizer)) this.finalize(holder, finalizer);
    });
  }

  private finalize(holder: Terminating, finalizer: string): void {
    const { simulation } = this;
    const guard = guardOf(holder, finalizer);
    if ((guard && !this.isDone(guard, holder, finalizer)) || !this.letsGo(holder, finalizer, guard)) return;
    // A step of its own, since the controller's other workers go on between the check and the write.
    simulation.later(holder, (current) => {
      if (
        isHeldBy(current, finalizer) &&
        simulation.passes(current, [
          ...removalRefusals(simulation.context, current, guard),
          ...finalizerRefusals(simulation.context, current, finalizer),
        ])
      )
        simulation.write(current, withoutFinalizer(current, finalizer));
    });
  }

  private isDone(guard: Guard, holder: Terminating, finalizer: string): boolean {
    const { simulation } = this;
    const { context, queue } = simulation;
    const awaited = byUid(guard.awaited(context, holder));
    if (!guard.isOutside || this.entrusted.has(`${holder.uid} ${finalizer}`))
      guard.work?.(simulation, holder, awaited);
    for (const record of awaited) simulation.reach(record);
    const blockers =
      awaited.length > 0 ? awaited : (guard.obstacles?.(context, holder) ?? []).map(({ object }) => object);
    if (blockers.length === 0) return true;

    // Looking again at every change would cost the square of their number.
    const key = `${holder.uid} ${finalizer}`;
    const countdown = { left: blockers.length };
    const tick = (): void => {
      countdown.left -= 1;
      if (countdown.left === 0 && this.countdowns.get(key) === countdown) this.enqueue(holder.uid, finalizer);
    };
    this.countdowns.set(key, countdown);
    for (const { uid } of blockers) queue.on(uid, tick);
    return false;
  }

  private letsGo(holder: Terminating, finalizer: string, guard: Guard | undefined): boolean {
    const { simulation } = this;
    if (this.entrusted.has(`${holder.uid} ${finalizer}`)) return true;
    if (!this.isOfKubernetes(holder, finalizer)) return false;
    if (guard) return true;
    const earlier = simulation.reached.get(holder.uid) ?? holder;
    // What the others of Kubernetes' own wait for is not among the facts.
    return (
      judgeUnlessStalled(simulation.before, earlier, finalizer).verdict === 'alive' &&
      (finalizer === JOB_TRACKING || simulation.maybe())
    );
  }
}
