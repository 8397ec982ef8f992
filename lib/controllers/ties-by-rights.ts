// Where no name points at anybody, as with the field manager `manager`: whose rights and Lease fit the finalizer best.
import { bears, tellingWordsOf } from '@/lib/model/controllers/names';
import { apiGroupOf } from '@/lib/model/objects/ref';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import { best } from './best';
import { type Election, isInstalled } from './controller';
import { domainOf, isNamedAfter, likenessOf, parentOf, projectOf, wordsAbout } from './domains';
import { isTelling } from './managers';
import { NAMED, namedness } from './naming';
import { apiGroupsOf, FIT, reconciledGroupsOf, type Right } from './rights';
import { holdsAnotherFinalizer, isLiker } from './kinship';
import { type Candidate, domainOfLease, isAkin, type Search, type Suspect } from './search';
import { addsAndReports } from './signature';

function namesOf({ object, elections }: Candidate): string[] {
  return [object.name, ...elections.map(({ lease }) => lease.name)];
}

function leaseOfDomain({ group, adders }: Search, candidate: Candidate): Election | undefined {
  const domain = domainOf(group.finalizer);
  const telling = adders.filter(isTelling).flatMap(tellingWordsOf);
  // A company's operators all share the parent domain.
  const mayBeIt =
    telling.length === 0 || tellingWordsOf(candidate.object.name).some((word) => telling.includes(word));
  return candidate.elections.find(({ lease }) =>
    [domain, ...(mayBeIt ? [parentOf(domain)] : [])].includes(domainOfLease(lease.name)),
  );
}

function goesByManager({ adders, reporters }: Search, candidate: Candidate): boolean {
  return [...adders, ...reporters].some((name) => namedness(candidate, name) > NAMED.not);
}

/** The same field manager wrote it, and its name is much like the finalizer's. */
function likeLease(search: Search, candidate: Candidate): Election | undefined {
  const { finalizer } = search.group;
  const bearsProject = ({ lease }: Election): boolean =>
    !lease.name.includes('.') && bears(candidate.object.name, projectOf(finalizer));
  return candidate.elections.find(
    (one) =>
      one.managers.some((name) => search.adders.includes(name)) &&
      (likenessOf(finalizer, [one.lease.name]) > 1 || bearsProject(one)),
  );
}

/** A dashboard, or a Pod that somebody started by hand, may update a kind too. */
function mayBeClient({ group }: Search, { fit, state, elections, object }: Candidate): boolean {
  const words = wordsAbout(group);
  const isNamedForIt = tellingWordsOf(object.name).every((word) => words.includes(word));
  return (
    (object.kind === 'Pod' || (fit === FIT.kind && !isNamedForIt)) &&
    state === 'running' &&
    elections.length === 0
  );
}

function reasonFor(search: Search, candidate: Candidate): Sentence | undefined {
  const { context, group, isOwn, candidates } = search;
  const { object, right, fit } = candidate;
  if (mayBeClient(search, candidate) && addsAndReports(search)) return undefined;
  if (right && right.fit > FIT.anything && (isOwn || isAkin(context, group.finalizer, right.subject))) {
    const what = right.fit === FIT.status ? 'these objects and their status' : 'these objects';
    return say`${right.binding} lets ${object} update ${what}, and nothing names another controller.`;
  }
  if (fit === FIT.none && candidates.some((other) => (other.fit ?? FIT.none) > FIT.anything))
    return undefined;
  const ofDomain = leaseOfDomain(search, candidate);
  if (ofDomain) return say`${ofDomain.lease} is named after its domain, ${code(domainOf(group.finalizer))}.`;
  const alike = fit === undefined && likeLease(search, candidate);
  return alike ? say`${alike.lease} has a like name, and the same field manager.` : undefined;
}

/** Each keeps those that it fits best. Where rights are gone or unknown, they are no mark against it. */
function marksOf(
  search: Search,
  contenders: readonly Candidate[],
): ((candidate: Candidate) => number | boolean)[] {
  const { context, group } = search;
  const ofRights = (score: (right: Right, one: Candidate) => number | boolean) => {
    const most = Math.max(...contenders.map((one) => Number(one.right ? score(one.right, one) : 0)));
    return (one: Candidate) => (one.right ? score(one.right, one) : (one.fit ?? most));
  };
  const domain = domainOf(group.finalizer);
  const isOfDomain = (apiGroups: string[]): boolean =>
    apiGroups.some((name) => isNamedAfter(group.finalizer, name));
  return [
    ofRights(({ subject }) => isOfDomain(apiGroupsOf(context, subject))),
    ofRights(
      ({ subject }) =>
        domain !== apiGroupOf(group.groupKind) && reconciledGroupsOf(context, subject).includes(domain),
    ),
    ofRights(({ fit }) => fit === FIT.status),
    // Short of the status, a leader with the whole API group is likelier than a client with the kind.
    ofRights(({ fit }, { elections }) => fit === FIT.status || (fit > FIT.anything && elections.length > 0)),
    ofRights(({ fit }) => fit),
    ofRights(({ subject }) => isOfDomain(reconciledGroupsOf(context, subject))),
    (candidate) => goesByManager(search, candidate),
    (candidate) => leaseOfDomain(search, candidate) !== undefined,
    (candidate) => likenessOf(group.finalizer, namesOf(candidate)),
    ({ elections }) => elections.length > 0,
  ];
}

/** A Lease alone, which another may have left, does not outweigh a controller of the kind, but for the other parts of its own install. */
function isOutweighed(search: Search, one: Candidate, others: readonly Candidate[]): boolean {
  const { context, group } = search;
  const isOfAnotherDomain = (other: Candidate): boolean =>
    leaseOfDomain(search, one) !== undefined &&
    !leaseOfDomain(search, other) &&
    !isAkin(context, group.finalizer, other.account ?? '');
  const controllers = others.filter(
    (other) =>
      isInstalled(other) &&
      (other.fit ?? FIT.none) >= FIT.kind &&
      !mayBeClient(search, other) &&
      !isOfAnotherDomain(other) &&
      (search.isOwn || !isLiker(search, one, other)),
  );
  const isBeside = (other: Candidate): boolean =>
    other.state === 'running' &&
    other.object.namespace === one.object.namespace &&
    !goesByManager(search, other);
  return (
    one.fit === undefined &&
    one.state === 'gone' &&
    controllers.length > 0 &&
    !(goesByManager(search, one) && controllers.every(isBeside))
  );
}

export function byRights(search: Search): Suspect[][] {
  const all = search.candidates.flatMap((candidate): Suspect[] => {
    const reason = !holdsAnotherFinalizer(search, candidate) && reasonFor(search, candidate);
    return reason ? [{ ...candidate, reason }] : [];
  });
  const inCluster = all.filter(({ state }) => state !== 'external');
  const contenders = inCluster.filter((one) => !isOutweighed(search, one, inCluster));
  const closest = marksOf(search, contenders).reduce((left, mark) => best(left, mark), contenders);
  // What an operator spawns has a Role of its own, and may be the real controller.
  const spawned = inCluster.filter(
    ({ right, account }) =>
      right?.isNarrow &&
      right.fit === FIT.status &&
      closest.every((one) => one.account !== account && !one.right?.isNarrow),
  );
  // An account that nothing runs as is a leftover beside a controller that is there.
  const isLeftover = (one: Suspect): boolean =>
    one.state === 'gone' && one.elections.length === 0 && closest.some(isInstalled);
  const suspects = closest.length > 0 ? [...spawned, ...closest.filter((one) => !isLeftover(one))] : all;
  const sideOf = ({ state, account, programs }: Suspect): string =>
    state === 'gone' ? 'gone' : `${account ?? ''} ${programs.join()}`;
  return [...Map.groupBy(suspects, sideOf).values()];
}
