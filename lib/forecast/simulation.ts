import { type Context, forecastContext } from '@/lib/graph/context';
import { Overlay } from '@/lib/graph/overlay';
import type { Facts } from '@/lib/model/objects/facts';
import type { Cause } from '@/lib/model/diagnosis/finding';
import {
  finalizersOf,
  isHeldBy,
  isTerminating,
  type ObjectRecord,
  type Terminating,
} from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import type { Sentence } from '@/lib/model/text/sentence';
import { ADMISSION_KINDS, admissionOf } from '@/lib/rules/requests/admission';
import { convertedShare } from '@/lib/rules/requests/conversion';
import { afterDelete, isFree } from '@/lib/rules/requests/deletion';
import { updateRefusals } from '@/lib/rules/requests/refusals';
import type { Client, DeleteOptions, Reconciler, WatchEvent } from '@/lib/rules/rule';
import { RECONCILERS } from '@/lib/rules/rules';
import { WorkQueue } from './work-queue';
import { Finalizing } from './finalizing';
import { byUid, type World } from './world';

export type Fate = 'stays' | 'stuck' | 'gone';

/** These two orderings take every chance and none, so that even three orderings show all that is uncertain. */
const TAKES_EVERY_CHANCE = 1;
const TAKES_NO_CHANCE = 2;
const ADMISSION_CHANGED = 'admission';
const OUTSIDERS_ACT = 'afterwards';

/** One ordering of a forecast: it plays the API server on an overlay, for the rules to be clients of. */
export class Simulation implements Client {
  readonly overlay: Overlay;
  readonly context: Context;
  readonly before: Context;
  readonly queue: WorkQueue;
  readonly finalizing = new Finalizing(this);
  /** What the action has reached, by UID, each as it was at first. */
  readonly reached = new Map<string, ObjectRecord>();
  /** The UIDs of the objects for which a request was refused. */
  readonly refused = new Set<string>();
  /** Some step is left for a controller outside Kubernetes. */
  awaitsOutsiders = false;
  /** Something has been decided that cannot be foretold. */
  hasGuessed = false;
  private admitsAll = false;
  /** `uid finalizer`, for each that a terminating object has lost. */
  private readonly released = new Set<string>();

  constructor(
    readonly world: World,
    private readonly seed: number,
  ) {
    this.before = world.before;
    this.overlay = new Overlay(this.before.graph.records);
    this.context = forecastContext(this.before, this.overlay);
    this.queue = new WorkQueue(seed);
  }

  fateOf(uid: string): Fate {
    const record = this.overlay.get(uid);
    return !record ? 'gone' : isTerminating(record) ? 'stuck' : 'stays';
  }

  /** The objects that the action has reached and left terminating, as they are now. */
  stuck(): Terminating[] {
    return [...this.reached.keys()].flatMap((uid) => this.overlay.get(uid) ?? []).filter(isTerminating);
  }

  /** Stores `after`, or removes the object if that is absent or free to go. No admission has a say. */
  write(before: ObjectRecord, after: ObjectRecord | undefined): void {
    if (after === before && !isFree(before)) {
      this.reach(before);
      return;
    }
    const stored = after && !isFree(after) ? after : undefined;
    if (stored) this.overlay.put(stored);
    else this.overlay.drop(before);
    for (const finalizer of stored && isTerminating(before) ? finalizersOf(before) : [])
      if (!isHeldBy(stored, finalizer)) this.released.add(`${before.uid} ${finalizer}`);
    this.involve(before);
    this.queue.signal(before.uid);
    this.announce({ before, after: stored });
    if (!stored && ADMISSION_KINDS.includes(before.groupKind)) this.stopAdmitting(before);
  }

  /** Whether a request passes. If not, the present step is repeated once it might. */
  passes(record: ObjectRecord, refusals: readonly Cause[]): boolean {
    const isRefused = refusals.some(
      ({ reason }) =>
        reason !== 'conversion-webhook' ||
        convertedShare(this.context, record.groupKind) !== 'some' ||
        this.maybe(),
    );
    if (!isRefused || this.admitsAll) return true;
    this.queue.repeatOn(ADMISSION_CHANGED);
    this.reach(record);
    // To whatever waits for the object, the first refusal is news.
    if (!this.refused.has(record.uid)) this.queue.signal(record.uid);
    this.refused.add(record.uid);
    return false;
  }

  /** From here on, as if every webhook and policy had been put right. */
  admitAll(): void {
    this.admitsAll = true;
    this.retryRefused();
  }

  letOutsidersAct(): void {
    this.awaitsOutsiders = false;
    this.queue.signal(OUTSIDERS_ACT);
  }

  delete({ uid }: ObjectRecord, options: DeleteOptions = {}): void {
    const record = this.overlay.get(uid);
    if (!record) return;
    const { refusals = [] } = options.skipsAdmission ? {} : admissionOf(this.context, record, 'DELETE', 0);
    if (!this.passes(record, refusals)) return;
    if (options.warning && !isTerminating(record)) this.world.warnings.set(uid, options.warning);
    this.write(record, afterDelete(this.context, record, options));
  }

  setOwners(record: ObjectRecord, owners: ObjectRecord['owners']): boolean {
    const passes = this.passes(record, updateRefusals(this.context, record, 0));
    if (passes) this.write(record, { ...record, owners });
    return passes;
  }

  setFacts(record: ObjectRecord, facts: Facts): void {
    const after = { ...record, facts };
    this.overlay.put(after);
    this.tellReconcilers({ before: record, after });
  }

  enqueue(reconciler: Reconciler, { uid }: ObjectRecord): void {
    this.queue.enqueue(reconciler, uid, () => {
      const current = this.overlay.get(uid);
      if (current) reconciler.reconcile(this, current);
    });
  }

  later({ uid }: ObjectRecord, step: (current: ObjectRecord) => void): void {
    this.queue.add(uid, () => {
      const current = this.overlay.get(uid);
      if (current) step(current);
    });
  }

  afterwards(record: ObjectRecord, step: (current: ObjectRecord) => void): void {
    this.awaitsOutsiders = true;
    this.queue.on(OUTSIDERS_ACT, () => this.later(record, step));
  }

  retryAfter({ uid }: Ref): void {
    this.queue.repeatOn(uid);
  }

  reach(record: ObjectRecord): void {
    if (this.reached.has(record.uid)) return;
    this.reached.set(record.uid, record);
    if (!isTerminating(record)) return;
    this.later(record, (current) => {
      if (isFree(current)) this.write(current, current);
      else this.announce({ before: current, after: current });
    });
  }

  maybe(): boolean {
    this.hasGuessed = true;
    return this.seed === TAKES_EVERY_CHANCE || (this.seed !== TAKES_NO_CHANCE && this.queue.random() < 0.5);
  }

  choose(candidates: readonly ObjectRecord[], count: number): ObjectRecord[] {
    if (count <= 0) return [];
    this.hasGuessed ||= count < candidates.length;
    if (count >= candidates.length || this.seed === TAKES_EVERY_CHANCE) return [...candidates];
    return candidates
      .map((record) => ({ record, place: this.queue.random() }))
      .sort((a, b) => a.place - b.place)
      .slice(0, this.seed === TAKES_NO_CHANCE ? 0 : count)
      .map(({ record }) => record);
  }

  hasHeld(record: ObjectRecord, finalizer: string): boolean {
    const { uid } = record;
    return (
      isTerminating(record) &&
      (record.finalizers.includes(finalizer) ||
        this.released.has(`${uid} ${finalizer}`) ||
        this.before.graph
          .history(uid)
          .some((change) => change.terminating && change.finalizersRemoved?.includes(finalizer)))
    );
  }

  podsOn(node: ObjectRecord): ObjectRecord[] {
    return this.world.podsOn(node);
  }

  assume(assumption: Sentence): void {
    this.world.assume(assumption);
  }

  private involve(record: ObjectRecord): void {
    if (!this.reached.has(record.uid)) this.reached.set(record.uid, record);
  }

  private announce(event: WatchEvent): void {
    const { before, after } = event;
    this.tellReconcilers(event);
    if (after) this.finalizing.wake(after);
    for (const waiter of this.world.waitersOf(before.uid)) this.reach(waiter);
  }

  private tellReconcilers(event: WatchEvent): void {
    for (const reconciler of RECONCILERS) {
      const records = reconciler.watch(this, event);
      if (records.length === 0) continue;
      for (const record of byUid(records.filter((found) => found !== undefined)))
        this.enqueue(reconciler, record);
    }
  }

  private stopAdmitting(gone: ObjectRecord): void {
    for (const waiter of this.world.waitersOf(gone.groupKind)) this.reach(waiter);
    for (const { reconciler, record } of this.world.backlogBehind(gone)) this.enqueue(reconciler, record);
    this.queue.enqueue(ADMISSION_CHANGED, '', () => this.retryRefused());
  }

  private retryRefused(): void {
    this.queue.signal(ADMISSION_CHANGED);
    for (const holder of this.stuck()) this.finalizing.wake(holder);
  }
}
