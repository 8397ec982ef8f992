import type { Hang } from '@/lib/model/forecast';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import type { Steps } from '@/lib/model/steps';
import { letLiveControllersAct, settle } from './settle';
import type { Simulation } from './simulation';
import type { Fate } from './subject';
import type { World } from './world';

const MOST_ORDERINGS = 300;
const FEWEST_ORDERINGS = 3;
/** Objects times orderings. It keeps the time of a forecast about level up to 10,000 objects. */
const BUDGET = 30_000;

/** How often each object met each fate. An ordering that never reached an object left it as it was. */
class Tally {
  /** By UID, since the graph may hold a newer record by the next ordering. */
  private readonly counts = new Map<string, { record: ObjectRecord } & Record<Fate, number>>();
  private orderings = 0;

  add(simulation: Simulation): void {
    this.orderings += 1;
    for (const { record, fate, involved } of simulation.subjects.values()) {
      if (!involved) continue;
      let counts = this.counts.get(record.uid);
      if (!counts) this.counts.set(record.uid, (counts = { record, stays: 0, stuck: 0, gone: 0 }));
      counts[fate] += 1;
    }
  }

  reached(): ObjectRecord[] {
    return Array.from(this.counts.values(), ({ record }) => record);
  }

  /** Nothing for an object that no ordering reached. */
  fateOf(uid: string): Fate | 'uncertain' | undefined {
    const counts = this.counts.get(uid);
    if (!counts) return undefined;
    const { record, stuck, gone } = counts;
    if (gone > 0) return gone === this.orderings ? 'gone' : 'uncertain';
    if (isTerminating(record) || stuck === this.orderings) return 'stuck';
    return stuck === 0 ? 'stays' : 'uncertain';
  }
}

/**
 * `describe` sees the first ordering when it has settled, before any outside controller acts. The graph may change
 * between two steps. What the world has looked up by then stays as it was; where a change does reach an object's
 * fate, the orderings disagree and it comes out as uncertain.
 */
export function* runOrderings<Description extends { hangs: Hang[] }>(
  world: World,
  describe: (simulation: Simulation) => Description,
): Steps<{ settled: Tally; afterwards?: Tally } & Description> {
  const first = yield* settle(world, 0);
  const description = describe(first);
  const settled = new Tally();
  const afterwards = description.hangs.some((hang) => hang.clears) ? new Tally() : undefined;
  const affordable = Math.floor(BUDGET / Math.max(first.subjects.size, 1));
  const orderings = Math.min(Math.max(affordable, FEWEST_ORDERINGS), MOST_ORDERINGS);
  for (let seed = 0; seed < orderings; seed += 1) {
    yield;
    const simulation = seed === 0 ? first : yield* settle(world, seed);
    settled.add(simulation);
    if (!afterwards) continue;
    yield* letLiveControllersAct(simulation);
    afterwards.add(simulation);
  }
  return { ...description, settled, afterwards };
}
