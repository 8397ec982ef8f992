import { factsOf } from '@/lib/model/objects/facts';
import * as names from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import type { KindCoverage } from '@/lib/model/source/coverage';
import { type Listing, PERMANENT_NAMESPACES } from './listing';

const { NAMESPACE } = names;
/** Every cluster has some of these, and a verdict of `dead` or a finding rests on having seen them all. */
const NEVER_EMPTY = [
  NAMESPACE,
  names.SERVICE_ACCOUNT,
  names.LEASE,
  names.ROLE,
  names.ROLE_BINDING,
  names.CLUSTER_ROLE,
  names.CLUSTER_ROLE_BINDING,
];
const SPOILT = 'Some objects of this kind were passed over.';

export interface Evidence {
  records: readonly ObjectRecord[];
  listings: readonly Listing[];
  spoiltKinds: ReadonlySet<GroupKind>;
}

interface Reach {
  isEverywhere: boolean;
  namespaces: Set<string>;
}

function gap(groupKind: GroupKind, message: string): KindCoverage {
  return { groupKind, state: 'failed', message };
}

/** A list does not say what it was asked for, so its reach is judged from its own objects and its file's path. */
function reachesOf(listings: readonly Listing[], known: ReadonlySet<string>): Map<GroupKind, Reach> {
  const reaches = new Map<GroupKind, Reach>();
  for (const { place, namespaces, isOfAllNamespaces } of listings) {
    const named = place.find((name) => known.has(name));
    for (const [groupKind, seenIn] of namespaces) {
      const reach = reaches.get(groupKind) ?? { isEverywhere: false, namespaces: new Set() };
      reach.isEverywhere ||= isOfAllNamespaces;
      for (const namespace of seenIn.size === 0 && named ? [named] : seenIn) reach.namespaces.add(namespace);
      reaches.set(groupKind, reach);
    }
  }
  return reaches;
}

/** Where the dump shows that it holds all objects of each kind. Everywhere else a kind is a gap: unknown, not missing. */
export function listedCoverage(
  kinds: readonly names.KindInfo[],
  { listings, records, spoiltKinds }: Evidence,
): KindCoverage[] {
  const namespaces = records.filter(({ groupKind }) => groupKind === NAMESPACE).map(({ name }) => name);
  const reaches = reachesOf(
    listings,
    new Set([...namespaces, ...records.flatMap((record) => record.namespace ?? [])]),
  );
  if (spoiltKinds.has(NAMESPACE) || !PERMANENT_NAMESPACES.every((name) => namespaces.includes(name)))
    reaches.delete(NAMESPACE);
  const present = new Set(records.map(({ groupKind }) => groupKind));

  return kinds
    .filter(({ watched }) => watched)
    .flatMap(({ groupKind, namespaced }): KindCoverage[] => {
      if (spoiltKinds.has(groupKind)) return [gap(groupKind, SPOILT)];
      const reach = reaches.get(groupKind);
      if (!reach) {
        const isPresent = present.has(groupKind);
        return [
          gap(
            groupKind,
            isPresent ? 'Nothing shows that the dump has all of this kind.' : 'Not in the dump.',
          ),
        ];
      }
      const coversAll = reaches.has(NAMESPACE) && namespaces.every((name) => reach.namespaces.has(name));
      if (!namespaced || reach.isEverywhere || coversAll) return [{ groupKind, state: 'live' }];
      return [
        gap(groupKind, 'The dump has this kind for some namespaces only.'),
        ...[...reach.namespaces].map((namespace): KindCoverage => ({ groupKind, namespace, state: 'live' })),
      ];
    });
}

/** On the user's word every kind is complete, except where the dump itself shows otherwise. */
export function wholeCoverage(
  kinds: readonly names.KindInfo[],
  { records, spoiltKinds }: Evidence,
): KindCoverage[] {
  const present = new Set(records.map(({ groupKind }) => groupKind));
  const hasNodes = records.some((record) => factsOf(record, 'pod')?.nodeName);
  const expected = hasNodes ? [...NEVER_EMPTY, names.NODE] : NEVER_EMPTY;
  return kinds
    .filter(({ watched }) => watched)
    .map(({ groupKind }): KindCoverage => {
      if (spoiltKinds.has(groupKind)) return gap(groupKind, SPOILT);
      return expected.includes(groupKind) && !present.has(groupKind)
        ? gap(groupKind, 'Not in the dump, although a whole cluster has some.')
        : { groupKind, state: 'live' };
    });
}
