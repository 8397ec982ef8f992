import type { Diagnosed } from '@/lib/diagnosis/diagnosis';
import { causeKeysOf, membersOf } from '@/lib/diagnosis/findings/members';
import { byIdentity } from '@/lib/model/by-identity';
import { isCut } from '@/lib/model/diagnosis/past-finding';
import type { Sighting } from '@/lib/model/history/sighting';
import { compareText } from '@/lib/model/objects/ref';

export interface Match {
  sighting: Sighting;
  /** It has split from the finding that the sighting belongs to, and has none of its own yet. */
  isOffshoot?: true;
}

/** With all its objects on record, a cause in common is not enough: one finalizer holds others next week. */
const handlesOf = byIdentity(({ finding }: Sighting): string[] => [
  ...membersOf(finding, finding.objects),
  ...(isCut(finding) ? causeKeysOf(finding) : []),
]);

/** Nearly every finding is known by its first object, and all are matched again whenever one changes. */
const firstMemberOf = byIdentity(({ finding, affected }: Diagnosed): string => {
  const [first = ''] = membersOf(finding, affected);
  return first;
});

/** The open sightings at one revision, by what a finding can be known by. */
export class SightingIndex {
  private readonly byHandle = new Map<string, Sighting[]>();

  constructor(readonly byId: ReadonlyMap<string, Sighting>) {
    const oldestFirst = [...byId.values()].sort(
      (a, b) => a.firstSeen - b.firstSeen || compareText(a.id, b.id),
    );
    for (const sighting of oldestFirst) {
      for (const handle of handlesOf(sighting)) {
        const others = this.byHandle.get(handle);
        if (others) others.push(sighting);
        else this.byHandle.set(handle, [sighting]);
      }
    }
  }

  /**
   * Objects in common decide, so that replicas agree. `followed` gives the sighting that this process last had for a
   * finding's id, which holds where all its objects have changed since.
   */
  match(findings: readonly Diagnosed[], followed: (id: string) => string | undefined): Map<Diagnosed, Match> {
    const matches = new Map<Diagnosed, Match>();
    const taken = new Set<Sighting>();
    const claim = (found: Diagnosed, candidates: readonly Sighting[] = []): boolean => {
      const sighting = candidates.find((one) => !taken.has(one));
      if (!sighting) return false;
      matches.set(found, { sighting });
      taken.add(sighting);
      return true;
    };
    const claimByMember = (found: Diagnosed): boolean => {
      if (claim(found, this.byHandle.get(firstMemberOf(found)))) return true;
      for (const member of membersOf(found.finding, found.affected)) {
        const candidates = this.byHandle.get(member);
        if (claim(found, candidates)) return true;
        if (candidates?.[0]) matches.set(found, { sighting: candidates[0], isOffshoot: true });
      }
      return false;
    };
    for (const found of findings.filter((one) => !claimByMember(one))) {
      const candidates = [
        this.byId.get(followed(found.finding.id) ?? '') ?? [],
        ...causeKeysOf(found.finding).map((key) => this.byHandle.get(key) ?? []),
      ];
      claim(found, candidates.flat());
    }
    return matches;
  }
}
