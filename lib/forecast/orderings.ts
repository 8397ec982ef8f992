import type { Hang } from '@/lib/model/forecast';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import { letLiveControllersAct, settle } from './settle';
import type { Simulation } from './simulation';
import type { Fate } from './subject';
import type { World } from './world';

const MOST_ORDERINGS = 300;
const FEWEST_ORDERINGS = 3;
/** Objects times orderings. It keeps the time of a forecast about level up to 10,000 objects. */
const BUDGET = 30_000;
/** How many objects are played before other requests get their turn. */
const TURN = 3_000;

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
 * `describe` sees the first ordering when it has settled, before any outside controller acts. Whatever really goes
 * or begins terminating during a `pause` makes the orderings disagree, and so comes out as uncertain.
 */
export async function runOrderings<Description extends { hangs: Hang[] }>(
  world: World,
  pause: () => Promise<void>,
  describe: (simulation: Simulation) => Description,
): Promise<{ settled: Tally; afterwards?: Tally } & Description> {
  const first = settle(world, 0);
  // The first ordering also fills the world's caches, and so takes longest.
  if (first.subjects.size > TURN) await pause();
  const description = describe(first);
  const settled = new Tally();
  const afterwards = description.hangs.some((hang) => hang.clears) ? new Tally() : undefined;
  const affordable = Math.floor(BUDGET / Math.max(first.subjects.size, 1));
  const orderings = Math.min(Math.max(affordable, FEWEST_ORDERINGS), MOST_ORDERINGS);
  const perTurn = Math.ceil(TURN / Math.max(first.subjects.size, 1));
  for (let seed = 0; seed < orderings; seed += 1) {
    if ((seed + 1) % perTurn === 0) await pause();
    const simulation = seed === 0 ? first : settle(world, seed);
    settled.add(simulation);
    if (!afterwards) continue;
    letLiveControllersAct(simulation);
    afterwards.add(simulation);
  }
  return { ...description, settled, afterwards };
}
