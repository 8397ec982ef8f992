import type { KindCoverage } from '@/lib/model/source/coverage';
import { type KindInfo, NAMESPACE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import type { Listing } from './inventory';

/** No cluster is without these, so a list of Namespaces that has neither was a selection. */
const PERMANENT_NAMESPACES = ['default', 'kube-system'];

interface Reach {
  isEverywhere: boolean;
  namespaces: Set<string>;
}

/** Only `--all-namespaces` puts two namespaces in one list. */
function spansNamespaces({ namespaces }: Listing): boolean {
  return new Set([...namespaces.values()].flatMap((names) => [...names])).size > 1;
}

/** A list does not say what it was asked for, so its reach is judged from its objects and its file's path. */
function reachesOf(listings: readonly Listing[], known: ReadonlySet<string>): Map<GroupKind, Reach> {
  const reaches = new Map<GroupKind, Reach>();
  const isBeside = new Set(listings.filter(spansNamespaces).map(({ place }) => place.join('/')));
  for (const listing of listings) {
    const named = listing.place.find((name) => known.has(name));
    // Files that differ only in the kind that they are named after were written by one loop.
    const isEverywhere = spansNamespaces(listing) || (!named && isBeside.has(listing.place.join('/')));
    for (const [groupKind, seenIn] of listing.namespaces) {
      const reach = reaches.get(groupKind) ?? { isEverywhere: false, namespaces: new Set() };
      reach.isEverywhere ||= isEverywhere;
      for (const namespace of seenIn.size === 0 && named ? [named] : seenIn) reach.namespaces.add(namespace);
      reaches.set(groupKind, reach);
    }
  }
  return reaches;
}

/** Where the dump holds all objects of each kind. Everywhere else a kind is a gap: unknown, not missing. */
export function coverageOf(
  kinds: readonly KindInfo[],
  listings: readonly Listing[],
  records: readonly ObjectRecord[],
): KindCoverage[] {
  const namespaces = records.filter(({ groupKind }) => groupKind === NAMESPACE).map(({ name }) => name);
  const reaches = reachesOf(
    listings,
    new Set([...namespaces, ...records.flatMap((record) => record.namespace ?? [])]),
  );
  if (!PERMANENT_NAMESPACES.some((name) => namespaces.includes(name))) reaches.delete(NAMESPACE);
  const present = new Set(records.map(({ groupKind }) => groupKind));

  return kinds
    .filter(({ watched }) => watched)
    .flatMap(({ groupKind, namespaced }): KindCoverage[] => {
      const reach = reaches.get(groupKind);
      const gap = (message: string): KindCoverage => ({ groupKind, state: 'failed', message });
      if (!reach) {
        return [
          gap(present.has(groupKind) ? 'The dump has no complete list of this kind.' : 'Not in the dump.'),
        ];
      }
      const coversAll = reaches.has(NAMESPACE) && namespaces.every((name) => reach.namespaces.has(name));
      if (!namespaced || reach.isEverywhere || coversAll) return [{ groupKind, state: 'live' }];
      return [
        gap('The dump has this kind for some namespaces only.'),
        ...[...reach.namespaces].map((namespace): KindCoverage => ({ groupKind, namespace, state: 'live' })),
      ];
    });
}
