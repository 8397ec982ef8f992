import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { isoTime } from '@/lib/graph/context';
import { ByInputs } from '@/lib/model/by-identity';
import { NEW_FOR_MS } from '@/lib/model/diagnosis/acceptance';
import type { Match } from './matching';
import { standingOf } from './terms';

/** Puts what is on record onto the findings. What has not changed keeps its identity, on which streams rely. */
export class Marks {
  latest: readonly Diagnosed[] = [];
  private basis?: { matches: ReadonlyMap<Diagnosed, Match>; hasBegun: boolean; holdsUntil: number };
  /** By id, for the findings that are not on record yet, as when storage is down. */
  private noticed = new Map<string, number>();
  private readonly made = new ByInputs<Diagnosed>();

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
      for (const moment of [newUntil, acceptance?.until ? Date.parse(acceptance.until) : 0])
        if (moment > now) holdsUntil = Math.min(holdsUntil, moment);
      const isNew = newUntil > now || undefined;
      return this.made.get([found, firstSeen, isNew, JSON.stringify(acceptance)], () => ({
        ...found,
        finding: { ...found.finding, firstSeen: isoTime(firstSeen), isNew, acceptance },
      }));
    });
    [this.noticed, this.basis] = [noticed, { matches, hasBegun, holdsUntil }];
    const isSame =
      marked.length === this.latest.length && marked.every((one, index) => one === this.latest[index]);
    return isSame ? this.latest : (this.latest = marked);
  }
}
