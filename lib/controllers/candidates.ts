import { knownAs } from './catalogue/catalogue';
import { type Context } from '@/lib/graph/context';
import type { HolderGroup } from '@/lib/graph/index-keys';
import { isKubernetesGroup } from '@/lib/model/kinds';
import { bearsSurely } from '@/lib/model/names';
import { apiGroupOf } from '@/lib/model/ref';
import { activityOf } from './activity';
import { type Clue, cluesByCatalogue, cluesByName, cluesByRights, TIERS } from './clues';
import { controllerNames, finalizersOn } from './controller-names';
import { leaseListings, leasePresences } from './leases';
import { identifies, isNamedAfter } from './managers';
import type { Presence } from './presence';
import { apiGroupsBySubject, rightsOver, specialistsOn, subjectKey } from './rbac';

/** All the clues to one object. */
export type Candidate = Clue;

function keyOf({ object }: Presence): string {
  return `${object.kind}/${object.namespace ?? ''}/${object.name}`;
}

/** One candidate for each object, at its best tier and with the evidence of all its clues. */
function merged(clues: Clue[]): Candidate[] {
  const ranked = clues.toSorted((a, b) => TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier));
  return [...Map.groupBy(ranked, keyOf).values()].flatMap((alike) => {
    const best =
      alike.find(({ state }) => state === 'running') ??
      alike.find(({ state }) => state !== 'gone') ??
      alike[0];
    const same = alike.filter(({ state }) => state === best?.state);
    const evidence = new Map(same.flatMap((clue) => clue.evidence.map((item) => [item.summary, item])));
    const trace = same.some((clue) => clue.trace && clue.tier !== 'possible');
    return best
      ? [{ ...best, tier: alike[0]?.tier ?? best.tier, trace, evidence: [...evidence.values()] }]
      : [];
  });
}

/** Every CSI driver runs the same sidecars with the same rights, so only a Lease tells one from another. */
function driverClues(context: Context, group: HolderGroup, leasePrefix: string): Clue[] {
  const own = cluesByCatalogue(context, group);
  if (own.length > 0) return own;
  const ofOtherDrivers = new Set(
    leaseListings(context)
      .filter(({ lease }) => lease.name.startsWith(leasePrefix))
      .flatMap(({ lease }) => leasePresences(context, lease.uid).map(keyOf)),
  );
  return cluesByName(context, group).map((clue) =>
    ofOtherDrivers.has(keyOf(clue)) ? { ...clue, tier: 'possible' } : clue,
  );
}

/** The ServiceAccounts that a clue may stand for. */
function accountsOf({ object, names }: Presence): string[] {
  return [object.name, ...names].map((name) => `${object.namespace ?? ''}/${name}`);
}

/** Whether an account's roles show it to have other work: this kind in other namespaces, or other custom kinds. */
function hasOtherWork(context: Context, { finalizer, groupKind }: HolderGroup, account: string): boolean {
  if (specialistsOn(context, groupKind).has(account)) return true;
  const ownGroup = apiGroupOf(groupKind);
  const custom = (apiGroupsBySubject(context).get(account) ?? []).filter((name) => !isKubernetesGroup(name));
  const isRelated = (apiGroup: string): boolean => apiGroup === ownGroup || isNamedAfter(finalizer, apiGroup);
  return !isKubernetesGroup(ownGroup) && custom.length > 0 && !custom.some(isRelated);
}

/**
 * A name is weak without the right to update the holder. A namesake that has other work leaves no trace, and does not
 * count beside a candidate in another namespace. Any other namesake proves nothing there, but still rules out `dead`.
 */
function withoutNamesakes(context: Context, group: HolderGroup, byName: Clue[], byRights: Clue[]): Clue[] {
  const entitled = new Set(rightsOver(context, group).map(({ subject }) => subjectKey(subject)));
  const lacksRights = (clue: Clue): boolean =>
    clue.state !== 'external' && !accountsOf(clue).some((account) => entitled.has(account));
  const isStranger = (clue: Clue): boolean =>
    lacksRights(clue) && accountsOf(clue).some((account) => hasOtherWork(context, group, account));
  const isAwayFrom = (others: Clue[], { object }: Clue): boolean =>
    others.length > 0 && others.every((other) => other.object.namespace !== object.namespace);

  const isFirm = ({ tier, state }: Clue): boolean => tier !== 'possible' && state !== 'external';
  const firm = [...byRights, ...byName.filter((clue) => !isStranger(clue))].filter(isFirm);
  const proven = byRights.filter((clue) => isFirm(clue) && (clue.tier === 'named' || clue.state !== 'gone'));
  return byName.flatMap((clue): Clue[] => {
    if (isStranger(clue)) return clue.state === 'gone' || isAwayFrom(firm, clue) ? [] : [clue];
    const isDoubtful = lacksRights(clue) && clue.object.kind !== 'Lease' && isAwayFrom(proven, clue);
    return [isDoubtful ? { ...clue, tier: 'possible' } : clue];
  });
}

/** The managers that are known to be other controllers of the same kind. */
function otherControllers(context: Context, group: HolderGroup): string[] {
  const names = controllerNames(context, group);
  if (names.length === 0) return [];
  const { finalizer, groupKind } = group;
  const holdingOthers = finalizersOn(context, groupKind).flatMap((other) =>
    other.finalizer === finalizer ? [] : other.managers,
  );
  // Under the kind's own domain, another writer may be the same controller by a new name.
  const writers = isNamedAfter(finalizer, apiGroupOf(groupKind))
    ? []
    : activityOf(context, finalizer, groupKind).writers;
  return [...holdingOthers, ...writers].filter((manager) => identifies(manager) && !names.includes(manager));
}

/** Everything that may be the controller of a finalizer, best tier first. */
export function candidatesFor(context: Context, group: HolderGroup): Candidate[] {
  const leases = knownAs(context, group.finalizer, group.groupKind)?.entry.leases;
  const perDriver = leases?.find((name) => name.includes('{'));
  if (perDriver) return merged(driverClues(context, group, perDriver.slice(0, perDriver.indexOf('{'))));

  const others = otherControllers(context, group);
  const mayBeIt = ({ tier, names }: Clue): boolean =>
    tier === 'named' || !names.some((name) => others.some((other) => bearsSurely(name, other)));
  const byRights = cluesByRights(context, group).filter(mayBeIt);
  const byName = cluesByName(context, group).filter(mayBeIt);
  return merged([...withoutNamesakes(context, group, byName, byRights), ...byRights]);
}
