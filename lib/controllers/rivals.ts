// When a controller has gone: whether something else that is there could be it.
import { tellingWordsOf } from '@/lib/model/controllers/names';
import { type Controller, isInstalled } from './controller';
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

function isAnotherController(
  search: Search,
  one: Candidate,
  gone: readonly Controller[],
  isNamed: boolean,
): boolean {
  const ours = [...search.adders, ...search.reporters].flatMap((name) => [name, ...tellingWordsOf(name)]);
  const theirs = one.elections.flatMap(({ managers }) => managers).filter(isTelling);
  // A controller of the kind that came later may be the same one, renamed.
  const mayBeRenamed =
    search.isOwn && one.fit === FIT.status && !gone.some((other) => ranBeside(search, one, other));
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

/** A right to the kind but not its status replaces nobody, unless the one that has gone had no more. */
function hasItsRights(
  { fit = FIT.none, state, object }: Candidate,
  gone: readonly Candidate[],
  isNamed: boolean,
): boolean {
  // A wildcard covers the status too.
  if (fit !== FIT.kind) return fit !== FIT.none;
  const isBeside = gone.some((other) => other.object.namespace === object.namespace);
  if (isBeside && isNamed && state === 'running') return false;
  const needed = Math.max(
    ...gone.map((other) => other.fit ?? (isNamed && state === 'running' ? FIT.status : FIT.group)),
  );
  return fit >= needed;
}

/** The installed workloads that could be the controller that has gone. `isNamed`: more than its rights points to that one. */
export function rivalsOf(search: Search, gone: readonly Candidate[], isNamed: boolean): Candidate[] {
  const mayBeSpawned = gone.some(({ ownerUid, right }) => ownerUid !== undefined || right?.isNarrow);
  return [...search.candidates, ...(mayBeSpawned ? search.bystanders : [])].filter(
    (one) =>
      isInstalled(one) &&
      (gone.some((other) => isSameProgram(one, other) && one.right) ||
        (hasItsRights(one, gone, isNamed) && !isAnotherController(search, one, gone, isNamed))),
  );
}

/** It came after the other had last been seen, and has taken over its rights. */
export function isSuccessor(
  { context, group, isOwn, acquaintance, bystanders }: Search,
  one: Candidate,
  gone: readonly Candidate[],
): boolean {
  const lastSeen = ({ stoppedAt = Infinity, elections, isRemembered }: Candidate): number => {
    // An upgrade creates the new workload before it deletes the old. Creation times are in whole seconds.
    if (isRemembered && acquaintance) return acquaintance.at - 1000;
    return elections.length > 0
      ? Math.max(...elections.map(({ touchedAt = Infinity }) => touchedAt))
      : stoppedAt - 1000;
  };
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
      gone.every((other) => hasItsWork(other) && (one.createdAt ?? 0) >= lastSeen(other)))
  );
}
