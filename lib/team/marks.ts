import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { isoTime } from '@/lib/graph/context';
import { NEW_FOR_MS } from '@/lib/model/diagnosis/acceptance';
import type { Finding } from '@/lib/model/diagnosis/finding';
import type { Match } from './matching';
import { standingOf } from './terms';

type Mark = Pick<Finding, 'firstSeen' | 'isNew' | 'acceptance'>;

/** Puts what is on record onto the findings. What has not changed keeps its identity, on which streams rely. */
export class Marks {
  latest: readonly Diagnosed[] = [];
  private basis?: { matches: ReadonlyMap<Diagnosed, Match>; hasBegun: boolean; holdsUntil: number };
  /** By id, for the findings that are not on record yet, as when storage is down. */
  private noticed = new Map<string, number>();
  private readonly made = new WeakMap<Diagnosed, { text: string; marked: Diagnosed }>();

  noticedAt(id: string): number | undefined {
    return this.noticed.get(id);
  }

  /** `hasBegun`: the cluster has been read once, so what is not on record has arisen since. */
  on(
    findings: readonly Diagnosed[],
    matches: ReadonlyMap<Diagnosed, Match>,
    hasBegun: boolean,
  ): readonly Diagnosed[] {
    const now = Date.now();
    const { basis } = this;
    if (basis?.matches === matches && basis.hasBegun === hasBegun && now < basis.holdsUntil)
      return this.latest;

    let holdsUntil = Infinity;
    const noticed = new Map<string, number>();
    const marked = findings.map((found) => {
      const { id } = found.finding;
      const sighting = matches.get(found)?.sighting;
      const firstSeen = sighting?.firstSeen ?? this.noticed.get(id) ?? now;
      if (!sighting) noticed.set(id, firstSeen);
      const acceptance = sighting?.terms && standingOf(sighting.terms, found, now);
      const newUntil = (sighting ? sighting.wasThere : !hasBegun) ? 0 : firstSeen + NEW_FOR_MS;
      for (const moment of [newUntil, Date.parse(acceptance?.until ?? '')])
        if (moment > now) holdsUntil = Math.min(holdsUntil, moment);
      return this.marking(found, {
        firstSeen: isoTime(firstSeen),
        isNew: newUntil > now || undefined,
        acceptance,
      });
    });
    [this.noticed, this.basis] = [noticed, { matches, hasBegun, holdsUntil }];
    const isSame =
      marked.length === this.latest.length && marked.every((one, index) => one === this.latest[index]);
    return isSame ? this.latest : (this.latest = marked);
  }

  private marking(found: Diagnosed, mark: Mark): Diagnosed {
    const text = JSON.stringify(mark);
    const earlier = this.made.get(found);
    if (earlier?.text === text) return earlier.marked;
    const marked = { ...found, finding: { ...found.finding, ...mark } };
    this.made.set(found, { text, marked });
    return marked;
  }
}
