import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { Steps } from '@/lib/async/steps';
import { settle } from './settle';
import type { Fate, Simulation } from './simulation';
import type { World } from './world';

const MOST_ORDERINGS = 300;
const FEWEST_ORDERINGS = 3;
/** Objects times orderings. It keeps the time of a forecast about level up to 10,000 objects. */
const BUDGET = 30_000;

/** How often each object met each fate. An ordering that never reached an object left it as it was. */
export class Tally {
  /** By UID, since the graph may hold a newer record by the next ordering. */
  private readonly counts = new Map<string, { record: ObjectRecord } & Record<Fate, number>>();
  private orderings = 0;
  /** By UID: how many finalizers it was left with. */
  private readonly held = new Map<string, number>();
  /** The UIDs of those that hang on more in some orderings than in others. */
  readonly racing = new Set<string>();

  /** Returns how bad the ordering is: how many objects it deletes, finished or not, and among equals how much hangs. */
  add(simulation: Simulation): number {
    this.orderings += 1;
    let [deleted, finalizers] = [0, 0];
    for (const [uid, record] of simulation.reached) {
      let counts = this.counts.get(uid);
      if (!counts) this.counts.set(uid, (counts = { record, stays: 0, stuck: 0, gone: 0 }));
      const fate = simulation.fateOf(uid);
      counts[fate] += 1;
      if (fate !== 'stays') deleted += 1;
      if (fate !== 'stuck') continue;
      const held = simulation.overlay.get(uid)?.finalizers.length ?? 0;
      if ((this.held.get(uid) ?? held) !== held) this.racing.add(uid);
      this.held.set(uid, held);
      finalizers += held;
    }
    return deleted + finalizers / (finalizers + 1);
  }

  reached(): ObjectRecord[] {
    return Array.from(this.counts.values(), ({ record }) => record);
  }

  isUnanimous(): boolean {
    return this.racing.size === 0 && this.counts.keys().every((uid) => this.fateOf(uid) !== 'uncertain');
  }

  mayGo(uid: string): boolean {
    return Boolean(this.counts.get(uid)?.gone);
  }

  fateOf(uid: string): Fate | 'uncertain' {
    const counts = this.counts.get(uid);
    if (!counts) return 'stays';
    const { record, stuck, gone } = counts;
    if (gone > 0) return gone === this.orderings ? 'gone' : 'uncertain';
    if (isTerminating(record) || stuck === this.orderings) return 'stuck';
    return stuck === 0 ? 'stays' : 'uncertain';
  }
}

export interface Orderings {
  settled: Tally;
  /** The one that deletes most. */
  worst: Simulation;
  /** A few to play on from, the worst first. */
  sample: Simulation[];
}

/** The graph may change between two steps. Where that reaches an object's fate, it comes out as uncertain. */
export function* runOrderings(world: World): Steps<Orderings> {
  const settled = new Tally();
  let worst = yield* settle(world, 0);
  let most = settled.add(worst);
  let widest = worst.reached.size;
  const sample = [worst];
  for (let seed = 1; seed < FEWEST_ORDERINGS || seed < Math.min(BUDGET / widest, MOST_ORDERINGS); seed += 1) {
    yield;
    const simulation = yield* settle(world, seed);
    const badness = settled.add(simulation);
    if (badness > most) [worst, most] = [simulation, badness];
    if (seed < FEWEST_ORDERINGS) sample.push(simulation);
    widest = Math.max(widest, simulation.reached.size);
  }
  return { settled, worst, sample: [...new Set([worst, ...sample])] };
}
