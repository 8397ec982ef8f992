import { type Context, knownAs, memoized } from '@/lib/diagnosis/context';
import { type HolderGroup, holderGroupFrom, holderGroupKey, namesOf } from '@/lib/graph/index-keys';
import { bears, resembles, tellingWordsOf } from '@/lib/model/names';
import { apiGroupOf, compareRefs } from '@/lib/model/ref';
import { subjectPresences } from './accounts';
import { activityOf } from './activity';
import { type LeaseListing, leaseListings, leasePresences } from './leases';
import { domainOf, domainsOf, identifies, isNamedAfter } from './managers';
import { departurePresence, type Presence, workloadPresence } from './presence';
import { allGrants, type Right, rightsOn } from './rbac';
import { sanitisedDriver } from './target';

/**
 * `named`: the catalogue, the field manager or its own Lease points at it.
 * `likely`: it has rights or a Lease that fit the finalizer's domain, and nothing points elsewhere.
 * `possible`: it merely may update the kind. That can rule out `dead`, and proves nothing.
 */
export type Tier = 'named' | 'likely' | 'possible';
export type Candidate = Presence & { tier: Tier };

const TIERS: Tier[] = ['named', 'likely', 'possible'];

/** The finalizers on a kind, each with the telling names of the managers that wrote it. */
const finalizersOn = memoized(({ graph }, groupKind): Map<string, string[]> => {
  const groups = graph.indexKeys('holders').sort().map(holderGroupFrom);
  const byFinalizer = Map.groupBy(
    groups.filter((group) => group.groupKind === groupKind),
    (group) => group.finalizer,
  );
  return new Map(
    [...byFinalizer].map(([finalizer, alike]) => [
      finalizer,
      [...new Set(alike.flatMap((group) => group.managers))].filter(identifies),
    ]),
  );
});

/** The names that the finalizer's controller is known by. */
export function controllerNames(context: Context, { finalizer, groupKind, managers }: HolderGroup): string[] {
  const entry = knownAs(context, finalizer, groupKind)?.entry;
  const written = finalizersOn(context, groupKind).get(finalizer) ?? managers.filter(identifies);
  return [...new Set([...(entry?.workloads ?? []), ...(entry?.managers ?? []), ...written])];
}

function tiered(tier: Tier, presences: Presence[]): Candidate[] {
  return presences.map((presence) => ({ ...presence, tier }));
}

function leaseTier({ lease, host }: LeaseListing, finalizer: string, names: string[]): Tier | undefined {
  if (names.some((name) => bears(lease.name, name) || bears(host, name))) return 'named';
  const [domain, parent] = domainsOf(finalizer);
  const leaseDomain = lease.name.slice(lease.name.indexOf('.') + 1);
  if (leaseDomain === domain) return 'named';
  if (leaseDomain !== parent) return undefined;
  // A company's operators all share the parent domain.
  return names.length === 0 || names.some((name) => resembles(host, name)) ? 'likely' : 'possible';
}

/** The clues that do not depend on the holder's namespace. */
const cluesByName = memoized((context, key): Candidate[] => {
  const { graph } = context;
  const group = holderGroupFrom(key);
  const known = knownAs(context, group.finalizer, group.groupKind);
  const leaseNames = (known?.entry.leases ?? []).map((name) =>
    name
      .replace('{target}', () => known?.suffix ?? '')
      .replace('{driver}', () => sanitisedDriver(group.driver ?? '')),
  );
  const listings = leaseListings(context);
  const catalogued = listings
    .filter(({ lease }) => leaseNames.includes(lease.name))
    .flatMap(({ lease }) => tiered('named', leasePresences(context, lease.uid)));
  if (isPerDriver(context, group) && (catalogued.length > 0 || known?.entry.target)) return catalogued;

  const names = controllerNames(context, group);
  const isNamed = (name: string): boolean => names.some((other) => bears(name, other));
  const workloads = names
    .flatMap((name) => graph.indexed('workloadWords', tellingWordsOf(name)[0] ?? '').sort(compareRefs))
    .filter((workload) => namesOf(workload).some(isNamed));
  const departures = graph
    .departedWorkloads()
    .filter(({ object }) => isNamed(object.name))
    .sort((a, b) => b.at - a.at);
  const grants = allGrants(context).filter(({ subject }) => isNamed(subject.name));
  return [
    ...catalogued,
    ...tiered(
      'named',
      workloads.flatMap((workload) => workloadPresence(context, workload) ?? []),
    ),
    ...tiered(
      'named',
      departures.map((departure) => departurePresence(context, departure)),
    ),
    ...listings.flatMap((listing) => {
      const tier = leaseTier(listing, group.finalizer, names);
      return tier ? tiered(tier, leasePresences(context, listing.lease.uid)) : [];
    }),
    ...tiered(
      'named',
      grants.flatMap((grant) => subjectPresences(context, grant)),
    ),
  ];
});

/** Every CSI driver runs the same sidecars with the same rights, so only its own Lease tells one from another. */
function isPerDriver(context: Context, { finalizer, groupKind }: HolderGroup): boolean {
  return knownAs(context, finalizer, groupKind)?.entry.leases?.some((name) => name.includes('{')) ?? false;
}

function rightTier(context: Context, group: HolderGroup, right: Right, names: string[]): Tier | undefined {
  const { finalizer, groupKind } = group;
  const { subject, specific, apiGroups } = right;
  if (specific && names.some((name) => resembles(subject.name, name))) return 'named';
  if (apiGroups.some((apiGroup) => isNamedAfter(finalizer, apiGroup))) return 'likely';
  const [project] = tellingWordsOf(domainOf(finalizer));
  if (project && bears(`${subject.namespace ?? ''}-${subject.name}`, project))
    return specific ? 'likely' : 'possible';
  if (!specific) return undefined;
  // Scores of programs may update Pods or Secrets, so on a built-in kind that right alone is no clue.
  if (/^[^.]*$|(^|[^-])k8s\.io$/.test(apiGroupOf(groupKind)))
    return subject.kind === 'ServiceAccount' ? undefined : 'possible';
  const kindHasOwnFinalizer = [...finalizersOn(context, groupKind).keys()].some((other) =>
    isNamedAfter(other, apiGroupOf(groupKind)),
  );
  return names.length > 0 || kindHasOwnFinalizer ? 'possible' : 'likely';
}

/** The managers that are known to be other controllers of the same kind. */
function otherControllers(context: Context, group: HolderGroup, names: string[]): string[] {
  if (names.length === 0) return [];
  const { finalizer, groupKind } = group;
  const holdingOthers = [...finalizersOn(context, groupKind)].flatMap(([other, managers]) =>
    other === finalizer ? [] : managers,
  );
  // Under the kind's own domain, another writer may be the same controller by a new name.
  const writers = isNamedAfter(finalizer, apiGroupOf(groupKind))
    ? []
    : activityOf(context, `${groupKind} ${finalizer}`).writers;
  return [...holdingOthers, ...writers].filter((manager) => identifies(manager) && !names.includes(manager));
}

function keyOf({ object }: Presence): string {
  return `${object.kind}/${object.namespace ?? ''}/${object.name}`;
}

/** One candidate for each object, at its best tier and with the evidence of all its clues. */
function merged(clues: Candidate[]): Candidate[] {
  const ranked = clues.toSorted((a, b) => TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier));
  return [...Map.groupBy(ranked, keyOf).values()].flatMap((alike) => {
    const best = alike.find(({ state }) => state !== 'gone') ?? alike[0];
    const same = alike.filter(({ state }) => state === best?.state);
    const evidence = new Map(same.flatMap((clue) => clue.evidence.map((item) => [item.summary, item])));
    const trace = same.some((clue) => clue.trace && clue.tier !== 'possible');
    return best
      ? [{ ...best, tier: alike[0]?.tier ?? best.tier, trace, evidence: [...evidence.values()] }]
      : [];
  });
}

/** Everything that may be the controller of a finalizer, best tier first. */
export function candidatesFor(context: Context, group: HolderGroup): Candidate[] {
  const byName = cluesByName(context, holderGroupKey({ ...group, namespace: undefined }));
  if (isPerDriver(context, group)) return merged(byName);

  const names = controllerNames(context, group);
  const rightsByNamespace = rightsOn(context, group.groupKind);
  const rights = [...new Set(['', group.namespace ?? ''])].flatMap(
    (scope) => rightsByNamespace.get(scope) ?? [],
  );
  const byRights = rights.flatMap((right) => {
    const isNamed = names.some((name) => bears(right.subject.name, name));
    const tier = isNamed ? 'named' : rightTier(context, group, right, names);
    return tier ? tiered(tier, subjectPresences(context, right)) : [];
  });
  // A gone workload's Lease may be all that still shows it running, somewhere that we do not see.
  const byAccount = byRights
    .filter(({ state, names: [name = ''] }) => state === 'gone' && identifies(name))
    .flatMap(({ tier, names: [name = ''], object }) =>
      leaseListings(context)
        .filter(
          ({ lease, host }) =>
            lease.namespace === object.namespace && (bears(host, name) || bears(lease.name, name)),
        )
        .flatMap(({ lease }) => tiered(tier, leasePresences(context, lease.uid))),
    );

  // Once the real one is known by its rights, a workload of that name elsewhere, without them, is a namesake.
  const homes = byRights.filter(({ tier }) => tier === 'named').map(({ object }) => object.namespace);
  const entitled = new Set(rights.map(({ subject }) => `${subject.namespace ?? ''}/${subject.name}`));
  const isNamesake = ({ object, names: goesBy, state }: Candidate): boolean =>
    homes.length > 0 &&
    state !== 'external' &&
    object.kind !== 'Lease' &&
    !homes.includes(object.namespace) &&
    !goesBy.some((name) => entitled.has(`${object.namespace ?? ''}/${name}`));

  const others = otherControllers(context, group, names);
  const isAnother = ({ tier, names: goesBy }: Candidate): boolean =>
    tier !== 'named' && goesBy.some((name) => others.some((other) => bears(name, other)));
  return merged([...byName.filter((clue) => !isNamesake(clue)), ...byRights, ...byAccount]).filter(
    (candidate) => !isAnother(candidate),
  );
}
