// When a controller has gone: whether something else that is there could be it.
import { tellingWordsOf } from '@/lib/model/controllers/names';
import { type Controller, isInstalled } from './controller';
import {
  cameAfter,
  holdsAnotherFinalizer,
  isLiker,
  isNamesake,
  isSameProgram,
  isSibling,
  ranBeside,
} from './kinship';
import { isTelling } from './managers';
import { FIT } from './rights';
import { type Candidate, isAkin, type Search } from './search';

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
