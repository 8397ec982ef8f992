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

/** How often each object met each fate. An ordering that never reached an object left it as it was. */
class Tally {
  private readonly counts = new Map<ObjectRecord, Record<Fate, number>>();
  private orderings = 0;

  add(simulation: Simulation): void {
    this.orderings += 1;
    for (const { record, fate, involved } of simulation.subjects.values()) {
      if (!involved) continue;
      const counts = this.counts.get(record) ?? { stays: 0, stuck: 0, gone: 0 };
      counts[fate] += 1;
      this.counts.set(record, counts);
    }
  }

  fates(): Map<ObjectRecord, Fate | 'uncertain'> {
    const fates = new Map<ObjectRecord, Fate | 'uncertain'>();
    for (const [record, { stays, stuck, gone }] of this.counts) {
      const untouched = isTerminating(record) ? 'stuck' : 'stays';
      const changed = gone + (untouched === 'stuck' ? stays : stuck);
      if (changed === 0) fates.set(record, untouched);
      else if (gone === this.orderings) fates.set(record, 'gone');
      else fates.set(record, stuck === this.orderings ? 'stuck' : 'uncertain');
    }
    return fates;
  }
}

/** `describe` sees the first ordering when it has settled, before any outside controller acts. */
export function runOrderings<Description extends { hangs: Hang[] }>(
  world: World,
  describe: (simulation: Simulation) => Description,
): { settled: Tally; afterwards?: Tally } & Description {
  const first = settle(world, 0);
  const description = describe(first);
  const settled = new Tally();
  const afterwards = description.hangs.some((hang) => hang.clears) ? new Tally() : undefined;
  const affordable = Math.floor(BUDGET / Math.max(first.subjects.size, 1));
  const orderings = Math.min(Math.max(affordable, FEWEST_ORDERINGS), MOST_ORDERINGS);
  for (let seed = 0; seed < orderings; seed += 1) {
    const simulation = seed === 0 ? first : settle(world, seed);
    settled.add(simulation);
    if (!afterwards) continue;
    letLiveControllersAct(simulation);
    afterwards.add(simulation);
  }
  return { ...description, settled, afterwards };
}
