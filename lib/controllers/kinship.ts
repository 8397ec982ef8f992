// How two controllers stand to each other: in their programs, their names and their times.
import type { Controller } from './controller';
import { likenessOf } from './domains';
import { isTelling } from './managers';
import { NAMED, namedness } from './naming';
import type { Candidate, Search } from './search';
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
export function ranBeside(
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

export function cameAfter(search: Search, { createdAt = 0 }: Controller, gone: Candidate): boolean {
  return createdAt >= lastSeen(search, gone);
}

export function isNamesake(one: Controller, gone: readonly Controller[]): boolean {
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
