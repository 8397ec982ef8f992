import { knownAs } from './catalogue/catalogue';
import { type Context, memoized } from '@/lib/graph/context';
import { type HolderGroup, holderGroupFrom, holderGroupKey, namesOf } from '@/lib/graph/index-keys';
import { isKubernetesGroup } from '@/lib/model/kinds';
import { bears, bearsSurely, resembles, tellingWordsOf } from '@/lib/model/names';
import { apiGroupOf, compareRefs } from '@/lib/model/ref';
import { subjectPresences } from './accounts';
import { controllerNames, finalizersOn } from './controller-names';
import { type LeaseListing, leaseListings, leasePresences } from './leases';
import { domainOf, domainsOf, identifies, isNamedAfter } from './managers';
import { departurePresence, type Presence, workloadPresence } from './presence';
import { allGrants, type Right, rightsOver } from './rbac';
import { sanitisedDriver } from './target';

/**
 * `named`: the catalogue, the field manager or its own Lease points at it.
 * `likely`: it has rights or a Lease that fit the finalizer's domain, and nothing points elsewhere.
 * `possible`: it merely could be the controller. That can rule out `dead`, and proves nothing.
 */
export const TIERS = ['named', 'likely', 'possible'] as const;
type Tier = (typeof TIERS)[number];
export type Clue = Presence & { tier: Tier };

function tiered(tier: Tier | undefined, find: () => Presence[]): Clue[] {
  return tier ? find().map((presence) => ({ ...presence, tier })) : [];
}

/** A common word, such as `provisioner`, is borne by many that are not the controller of that name. */
function nameTier(goesBy: string[], names: string[]): Tier | undefined {
  const fits = (test: typeof bears): boolean => goesBy.some((own) => names.some((name) => test(own, name)));
  if (!fits(bears)) return undefined;
  return fits(bearsSurely) ? 'named' : 'possible';
}

function leaseTier({ lease, holder }: LeaseListing, finalizer: string, names: string[]): Tier | undefined {
  const byName = nameTier([lease.name, holder], names);
  const [domain, parent] = domainsOf(finalizer);
  if (byName === 'named' || lease.name === domain) return 'named';
  const [, label = '', under] = /^([^.]+)\.(.+)$/.exec(lease.name) ?? [];
  if (under === undefined || (under !== domain && under !== parent)) return byName;
  // `4c28796a.example.com` and `leader.example.com` stand for the domain; `billing.example.com` is one part of it.
  if (!/^[0-9a-f]{6,}$/.test(label) && tellingWordsOf(label).length > 0) return 'possible';
  if (under === domain) return 'named';
  // A company's operators all share the parent domain.
  return names.length === 0 || names.some((name) => resembles(holder, name)) ? 'likely' : 'possible';
}

/** The Leases that the catalogue names for this finalizer, with its target or driver filled in. */
export function cluesByCatalogue(
  context: Context,
  { finalizer, groupKind, driver = '' }: HolderGroup,
): Clue[] {
  const known = knownAs(context, finalizer, groupKind);
  const leaseNames = (known?.entry.leases ?? []).map((name) =>
    name.replace('{target}', () => known?.suffix ?? '').replace('{driver}', () => sanitisedDriver(driver)),
  );
  return (leaseNames.length > 0 ? leaseListings(context) : [])
    .filter(({ lease }) => leaseNames.includes(lease.name))
    .flatMap(({ lease }) => tiered('named', () => leasePresences(context, lease.uid)));
}

const cluesByNameEverywhere = memoized((context, key): Clue[] => {
  const { graph } = context;
  const group = holderGroupFrom(key);
  const names = controllerNames(context, group);
  const workloads = names
    .flatMap((name) => graph.indexed('workloadWords', tellingWordsOf(name)[0] ?? '').sort(compareRefs))
    .filter((workload) => nameTier(namesOf(workload), names));
  return [
    ...cluesByCatalogue(context, group),
    ...tiered('named', () => workloads.flatMap((workload) => workloadPresence(context, workload) ?? [])),
    ...graph
      .departedWorkloads()
      .sort((a, b) => b.at - a.at)
      .flatMap((left) =>
        tiered(nameTier([left.object.name], names), () => [departurePresence(context, left)]),
      ),
    ...leaseListings(context).flatMap((listing) =>
      tiered(leaseTier(listing, group.finalizer, names), () => leasePresences(context, listing.lease.uid)),
    ),
    ...allGrants(context).flatMap((grant) =>
      tiered(nameTier([grant.subject.name], names), () => subjectPresences(context, grant)),
    ),
  ];
});

/** Workloads, Leases and bindings that go by the controller's name or the finalizer's domain, whatever their rights. */
export function cluesByName(context: Context, group: HolderGroup): Clue[] {
  return cluesByNameEverywhere(context, holderGroupKey({ ...group, namespace: undefined }));
}

function rightTier(context: Context, group: HolderGroup, right: Right, names: string[]): Tier | undefined {
  const { finalizer, groupKind } = group;
  const { subject, binding, specific, apiGroups } = right;
  const isNamed = (name: string): boolean =>
    bears(subject.name, name) || (specific && resembles(subject.name, name));
  if (names.some(isNamed)) return 'named';
  if (apiGroups.some((apiGroup) => isNamedAfter(finalizer, apiGroup))) return 'likely';

  const [project = ''] = tellingWordsOf(domainOf(finalizer));
  const { name, namespace = '' } = subject;
  // A wildcard role makes nobody a candidate for sharing a namespace with it, unless that is the project's own.
  if (!specific) return bears(name, project) || bearsSurely(namespace, project) ? 'possible' : undefined;
  if (bears(name, project) || bears(namespace, project)) return 'likely';
  if (isKubernetesGroup(apiGroupOf(groupKind))) {
    // Scores of programs may update Pods or Secrets, so on a built-in kind that right alone is hardly a clue.
    const isLocal = binding.namespace !== undefined && names.length === 0;
    return subject.kind !== 'ServiceAccount' || isLocal ? 'possible' : undefined;
  }
  const kindHasOwnFinalizer = finalizersOn(context, groupKind).some(({ finalizer: other }) =>
    isNamedAfter(other, apiGroupOf(groupKind)),
  );
  return names.length > 0 || kindHasOwnFinalizer ? 'possible' : 'likely';
}

/** A gone workload's Lease may be all that still shows it running, somewhere that we do not see. */
function leasesLeftBy(context: Context, { tier, state, object, names: [name = ''] }: Clue): Clue[] {
  if (state !== 'gone' || !identifies(name)) return [];
  return leaseListings(context)
    .filter(
      ({ lease, holder }) => lease.namespace === object.namespace && nameTier([lease.name, holder], [name]),
    )
    .flatMap(({ lease }) => tiered(tier, () => leasePresences(context, lease.uid)));
}

/** Whoever may update the holders, and has some tie to the finalizer. */
export function cluesByRights(context: Context, group: HolderGroup): Clue[] {
  const names = controllerNames(context, group);
  const clues = rightsOver(context, group).flatMap((right) =>
    tiered(rightTier(context, group, right, names), () => subjectPresences(context, right)),
  );
  return [...clues, ...clues.flatMap((clue) => leasesLeftBy(context, clue))];
}
