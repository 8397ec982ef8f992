// When a controller has gone: whether something else that is there could be it.
import { tellingWordsOf } from '@/lib/model/controllers/names';
import { type Controller, isInstalled } from './controller';
import { likenessOf } from './domains';
import { isTelling } from './managers';
import { NAMED, namedness } from './naming';
import { FIT } from './rights';
import { type Candidate, isAkin, type Search } from './search';
import { addersLike } from './signature';

/** The workloads of one install are created within this time of each other. */
const ONE_INSTALL_MS = 30_000;

/** The parts of one install may share an image and differ only in their arguments and accounts. */
export function isSameProgram(one: Controller, other: Controller): boolean {
  const isPartOfIt =
    one.object.namespace === other.object.namespace &&
    one.account !== other.account &&
    (one.createdAt ?? 0) <= (other.createdAt ?? 0) + ONE_INSTALL_MS;
  const isAlike = one.programs.some(isTelling) && one.programs.join() === other.programs.join();
  return (isAlike && !isPartOfIt) || (one.account === other.account && isLeftBy(one, other));
}

/** Whether it was there all along. An upgrade starts the new workload shortly before it stops the old. */
function ranBeside(
  { acquaintance }: Search,
  { createdAt = Infinity }: Controller,
  gone: Controller,
): boolean {
  if (gone.createdAt === undefined)
    return gone.elections.some(({ settledAt = -Infinity }) => createdAt < settledAt);
  return createdAt <= gone.createdAt + ONE_INSTALL_MS && createdAt < (acquaintance?.at ?? Infinity) - 1000;
}

function lastSeen(
  { acquaintance }: Search,
  { stoppedAt = Infinity, elections, isRemembered }: Candidate,
): number {
  // An upgrade creates the new workload before it deletes the old. Creation times are in whole seconds.
  if (isRemembered && acquaintance) return acquaintance.at - 1000;
  return elections.length > 0
    ? Math.max(...elections.map(({ touchedAt = Infinity }) => touchedAt))
    : stoppedAt - 1000;
}

function cameAfter(search: Search, { createdAt = 0 }: Controller, gone: Candidate): boolean {
  return createdAt >= lastSeen(search, gone);
}

function isNamesake(one: Controller, gone: readonly Controller[]): boolean {
  return gone.some(({ object }) => namedness(one, object.name) >= NAMED.nearly);
}

/** What is left of a workload that was deleted without its dependents. */
function isLeftBy({ object }: Controller, gone: Controller): boolean {
  return (
    ['ReplicaSet', 'Pod'].includes(object.kind) &&
    object.namespace === gone.object.namespace &&
    object.name.startsWith(`${gone.object.name}-`)
  );
}

/** Another part of the same install. Were it the same controller by a new name, it would have taken the Lease. */
export function isSibling(search: Search, one: Controller, gone: readonly Controller[]): boolean {
  const { adders, reporters, candidates } = search;
  const writesAsIt = one.elections.some(({ managers }) =>
    managers.some((name) => isTelling(name) && [...adders, ...reporters].includes(name)),
  );
  // A released Lease names no holder, so it may be the old one of the only workload that is there.
  const mayHaveReleasedIt =
    gone.every(({ object }) => object.kind === 'Lease') &&
    one.elections.length === 0 &&
    candidates.filter(({ account }) => account === one.account).length === 1;
  return (
    one.state === 'running' &&
    !writesAsIt &&
    !mayHaveReleasedIt &&
    !gone.some((other) => isSameProgram(one, other)) &&
    gone.some((other) => other.object.namespace === one.object.namespace && ranBeside(search, one, other))
  );
}

export function holdsAnotherFinalizer({ context, group, adders }: Search, one: Controller): boolean {
  return (
    adders.some(isTelling) &&
    adders.every((name) => namedness(one, name) === NAMED.not) &&
    addersLike(context, group.groupKind, [
      one.object.name,
      ...one.elections.flatMap(({ managers }) => managers),
    ]).some((name) => namedness(one, name) >= NAMED.nearly)
  );
}

/** Whether its name is more like the finalizer than the other's is. */
export function isLiker({ group }: Search, one: Controller, other: Controller): boolean {
  return likenessOf(group.finalizer, [one.object.name]) > likenessOf(group.finalizer, [other.object.name]);
}

function isAnotherController(
  search: Search,
  one: Candidate,
  gone: readonly Controller[],
  isNamed: boolean,
): boolean {
  if (!isNamed && gone.every((other) => isLiker(search, one, other))) return false;
  const ours = [...search.adders, ...search.reporters].flatMap((name) => [name, ...tellingWordsOf(name)]);
  const theirs = one.elections.flatMap(({ managers }) => managers).filter(isTelling);
  // A controller of the kind that came later may be the same one, renamed.
  const mayBeRenamed =
    !gone.some((other) => ranBeside(search, one, other)) &&
    (one.fit === FIT.status || one.fit === FIT.group) &&
    (search.isOwn || isAkin(search.context, search.group.finalizer, one.account ?? ''));
  const writesAsAnother =
    !mayBeRenamed &&
    ours.length > 0 &&
    theirs.length > 0 &&
    !theirs.flatMap(tellingWordsOf).some((word) => ours.includes(word));
  const hasOwnLease =
    (isNamed || one.fit !== FIT.status) &&
    one.elections.length > 0 &&
    gone.some((other) => other.elections.length > 0 && ranBeside(search, one, other));
  const mayBeSibling =
    isNamed || one.fit !== FIT.status || gone.every(({ account = one.account }) => account === one.account);
  return (
    writesAsAnother ||
    hasOwnLease ||
    (mayBeSibling && isSibling(search, one, gone)) ||
    holdsAnotherFinalizer(search, one)
  );
}

/** A right to the kind but not its status replaces nobody, unless it has the name or the place of one, or that had no more. */
function hasItsRights(search: Search, one: Candidate, gone: readonly Candidate[], isNamed: boolean): boolean {
  const { fit = FIT.none, state, object } = one;
  // A wildcard covers the status too.
  if (fit !== FIT.kind) return fit !== FIT.none;
  const isBeside = gone.some((other) => other.object.namespace === object.namespace);
  if (isNamesake(one, gone) || (isBeside && gone.every((other) => cameAfter(search, one, other))))
    return true;
  if (isBeside && isNamed && state === 'running') return false;
  const needed = Math.max(
    ...gone.map((other) => other.fit ?? (isNamed && state === 'running' ? FIT.status : FIT.group)),
  );
  return fit >= needed;
}

/** Where only rights or a Lease point to the one that has gone, any other with a role for the kind is as likely. */
function isAsLikely(search: Search, one: Candidate, gone: readonly Candidate[]): boolean {
  return (
    (one.fit ?? FIT.none) > FIT.anything &&
    gone.every(({ isRemembered, account }) => !isRemembered && account !== one.account) &&
    !holdsAnotherFinalizer(search, one)
  );
}

/** The installed workloads that could be the controller that has gone. `isNamed`: more than its rights points to that one. */
export function rivalsOf(search: Search, gone: readonly Candidate[], isNamed: boolean): Candidate[] {
  const mayBeSpawned = gone.some(({ ownerUid, right }) => ownerUid !== undefined || right?.isNarrow);
  return [...search.candidates, ...(mayBeSpawned ? search.bystanders : [])].filter(
    (one) =>
      isInstalled(one) &&
      (gone.some((other) => isSameProgram(one, other) && one.right) ||
        (!isNamed && isAsLikely(search, one, gone)) ||
        (hasItsRights(search, one, gone, isNamed) && !isAnotherController(search, one, gone, isNamed))),
  );
}

/** It came after the other had last been seen, and has taken over its rights. */
export function isSuccessor(search: Search, one: Candidate, gone: readonly Candidate[]): boolean {
  const { context, group, isOwn, bystanders } = search;
  // The kind's controller does not inherit the Lease of a third party.
  const hasItsWork = ({ right, account, isRemembered }: Candidate): boolean =>
    right ? account === one.account : isRemembered || isAkin(context, group.finalizer, one.account ?? '');
  return (
    gone.some((other) => isSameProgram(one, other)) ||
    (isOwn &&
      !bystanders.includes(one) &&
      one.fit === FIT.status &&
      // Anybody may start a Pod as an account that was left.
      (one.object.kind !== 'Pod' || one.elections.length > 0) &&
      gone.every((other) => hasItsWork(other) && cameAfter(search, one, other)))
  );
}
