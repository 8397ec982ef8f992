// Who removes a finalizer. The first tie that fits anybody decides, so this list is the ranking of the evidence.
import type { Tie } from '@/lib/model/controllers/acquaintance';
import { bears, matchGlob } from '@/lib/model/controllers/names';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import { best } from './best';
import { isInstalled } from './controller';
import { isTelling } from './managers';
import { NAMED, namedness } from './naming';
import { FIT } from './rights';
import { holdsAnotherFinalizer, isSameProgram, isSibling } from './kinship';
import { type Candidate, hasOtherWork, type Search, type Suspect } from './search';
import { addsAndReports } from './signature';
import { byRights } from './ties-by-rights';

/** Each side is one answer to who the controller is, whichever of its members runs. The sides must agree. */
export interface Attribution {
  tie: Tie;
  sides: Suspect[][];
}

type Rated = Suspect & { strength: number };

function leadsForDriver({ group: { driver } }: Search, { elections }: Candidate): boolean {
  return driver !== undefined && elections.some(({ lease }) => bears(lease.name, driver));
}

/** Every CSI driver runs the same sidecars with the same rights, so only a Lease tells one from another. */
function forThisDriver<Item extends Candidate>(search: Search, candidates: Item[]): Item[] {
  if (search.group.driver === undefined) return candidates;
  const own = candidates.filter((one) => leadsForDriver(search, one));
  const isOfAnother = ({ elections }: Candidate): boolean =>
    elections.some(
      ({ lease, managers }) =>
        lease.name.startsWith('external-') || managers.some((name) => name.startsWith('csi-')),
    );
  return own.length > 0 ? own : candidates.filter((candidate) => !isOfAnother(candidate));
}

/** Of those that a tie fits, the ones that it fits best. A name is worth little without the right to update the object. */
function closest(search: Search, all: Rated[]): Suspect[] {
  const rated = forThisDriver(
    search,
    all.filter(({ strength }) => strength > NAMED.not),
  );
  const gone = rated.filter(
    (one) => one.state === 'gone' && (one.isRemembered || !hasOtherWork(search, one)),
  );
  const present = rated.filter(
    (one) =>
      one.state !== 'gone' &&
      !isSibling(
        search,
        one,
        gone.filter(({ strength }) => strength > one.strength),
      ),
  );
  const able = present.filter(({ fit }) => fit !== FIT.none);
  const named = best(able.filter(isInstalled), ({ strength }) => strength);
  // A copy that did the same work would take part in the same election.
  const isCopyOf = (one: Rated, other: Rated): boolean =>
    isSameProgram(one, other) && (one.elections.length > 0 || other.elections.length === 0);
  const installs = able.filter((one) => named.includes(one) || named.some((other) => isCopyOf(one, other)));
  if (installs.length > 0) return best(installs, ({ fit = FIT.status }) => fit);

  const unable = present.filter(
    (one) => one.fit === FIT.none && (one.isRemembered || !one.account?.endsWith('/default')),
  );
  const own = unable.filter((one) => one.isRemembered || !hasOtherWork(search, one));
  const stripped = own.length + gone.length > 0 ? own : unable.filter(({ state }) => state === 'running');
  return [...able, ...gone, ...best(stripped, ({ strength }) => strength)];
}

function rate(search: Search, tie: Tie, name: string, candidate: Candidate, reason: Sentence): Rated {
  const isRecalled = candidate.isRemembered && search.acquaintance?.tie === tie && !isInstalled(candidate);
  const mayCount = isTelling(name) || (candidate.fit ?? FIT.none) > FIT.anything;
  const strength = isRecalled ? NAMED.exactly : mayCount ? namedness(candidate, name) : NAMED.not;
  return { ...candidate, reason, strength };
}

function named(
  search: Search,
  tie: Tie,
  names: string[],
  why: (name: string, one: Candidate) => Sentence,
): Rated[] {
  return search.candidates.flatMap((candidate) =>
    best(
      names.map((name) => rate(search, tie, name, candidate, why(name, candidate))),
      ({ strength }) => strength,
    ).slice(0, 1),
  );
}

function byRemoval(search: Search): Suspect[][] {
  const why = (name: string, { object }: Candidate): Sentence =>
    say`Field manager ${code(name)} was seen removing it, and ${object} goes by that name.`;
  return [closest(search, named(search, 'removed', search.removers, why))];
}

function byCatalogue(search: Search): Suspect[][] {
  const { names, leases } = search.catalogued;
  const leaders = search.candidates.flatMap((candidate): Rated[] => {
    const { lease } =
      candidate.elections.find((one) =>
        leases.some((name) => matchGlob(name, one.lease.name) !== undefined),
      ) ?? {};
    const reason = lease && say`The catalogue names ${lease} as its controller's.`;
    return reason ? [{ ...candidate, reason, strength: NAMED.exactly }] : [];
  });
  const why = (name: string): Sentence => say`The catalogue names ${code(name)} as its controller.`;
  const others = named(search, 'catalogue', names, why).filter(
    ({ object }) => !leaders.some((one) => one.object === object),
  );
  return [closest(search, [...leaders, ...others])];
}

/** Where an adder does not reconcile the kind, those that do: a portal or a parent operator may add theirs for them. */
function reconcilersBeside(search: Search, adding: readonly Suspect[]): Suspect[] {
  const { isOnlyOwn, candidates } = search;
  const reconciles =
    adding.some(
      ({ fit, state, elections }) =>
        fit === FIT.status || (fit === FIT.group && state === 'running' && elections.length > 0),
    ) || addsAndReports(search);
  if (!isOnlyOwn || adding.length === 0 || reconciles) return [];
  return candidates
    .filter((one) => isInstalled(one) && one.fit === FIT.status && !holdsAnotherFinalizer(search, one))
    .map((one) => ({
      ...one,
      reason: say`${one.object} may write the status, and the finalizer is named after its API group.`,
    }));
}

/** Whoever adds a finalizer need not be who removes it, so another that writes the status is as likely. */
function byManager(search: Search): Suspect[][] {
  const adders = search.adders.filter(isTelling);
  const reporters = search.reporters.filter((name) => isTelling(name) && !adders.includes(name));
  const as =
    (role: string) =>
    (name: string, { object }: Candidate) =>
      name === object.name
        ? say`${object} has the name of the field manager that ${role}.`
        : say`${object} goes by the name of ${code(name)}, which ${role}.`;
  const reporting = closest(search, named(search, 'manager', reporters, as('writes the status')));
  const adding = closest(search, named(search, 'manager', adders, as('added it')));
  const sides = [reporting.length > 0 ? reporting : reconcilersBeside(search, adding), adding];
  return best(sides, (side) => side.some((one) => leadsForDriver(search, one)));
}

/** While it is installed and has its rights, the present evidence says more. */
function byMemory({ candidates }: Search): Suspect[][] {
  const lost = candidates.filter((one) => one.isRemembered && (one.state === 'gone' || one.fit === FIT.none));
  return [lost.map((one) => ({ ...one, reason: say`${one.object} was its controller while it ran.` }))];
}

const RANKING: [Tie, (search: Search) => Suspect[][]][] = [
  ['removed', byRemoval],
  ['catalogue', byCatalogue],
  ['manager', byManager],
  ['rights', byMemory],
  ['rights', byRights],
];

/** An idle namesake without the rights is no answer while another has them. */
function isIdleNamesake({ candidates }: Search, { state, fit, isRemembered }: Suspect): boolean {
  return (
    state === 'down' &&
    fit === FIT.none &&
    !isRemembered &&
    candidates.some((other) => isInstalled(other) && (other.fit ?? FIT.none) >= FIT.kind)
  );
}

export function attribute(search: Search): Attribution | undefined {
  for (const [tie, find] of RANKING) {
    const sides = find(search).filter((side) => !side.every((one) => isIdleNamesake(search, one)));
    if (sides.length > 0) return { tie, sides };
  }
  return undefined;
}
