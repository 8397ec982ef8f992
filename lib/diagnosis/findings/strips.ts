import { knownAs } from '@/lib/controllers/catalogue/catalogue';
import { type Context } from '@/lib/graph/context';
import { domainOf } from '@/lib/controllers/domains';
import { appliesManifests } from '@/lib/controllers/managers';
import { resolveReference } from '@/lib/graph/references';
import type { Change } from '@/lib/model/history/change';
import { factsOf } from '@/lib/model/objects/facts';
import { CLAIM, POD, REPLICA_SET, STATEFUL_SET } from '@/lib/model/objects/kinds';
import { tellingWordsOf } from '@/lib/model/controllers/names';
import { isTerminating, type ObjectRecord, type OwnerReference } from '@/lib/model/objects/record';
import { selects } from '@/lib/model/objects/selector';

/** The kinds that a built-in controller adopts and releases by its selector. */
const SELECTED = [POD, REPLICA_SET, 'ControllerRevision.apps'];

export interface Entries {
  owners: OwnerReference[];
  finalizers: string[];
}

/** Whether the owner's controller lets go of such an object by itself. */
function isReleased(record: ObjectRecord, owner: ObjectRecord): boolean {
  const facts = factsOf(owner, 'workload');
  if (record.groupKind === CLAIM && owner.groupKind === STATEFUL_SET) return !facts?.ownedClaimTemplates;
  return SELECTED.includes(record.groupKind) && !selects(facts?.selector, record.labels);
}

/** The former owner tells a strip from orphan deletion, the collector's pruning and a controller's release. */
export function isStillOwed(context: Context, record: ObjectRecord, reference: OwnerReference): boolean {
  const { state, owner } = resolveReference(context.graph, record, reference);
  if (state !== 'valid' || !owner || isTerminating(owner)) return false;
  const isSuperseded = record.owners.some(
    ({ uid, controller }) => uid === reference.uid || (controller && reference.controller),
  );
  return !isSuperseded && !isReleased(record, owner);
}

/** How many of the entries that it found a change left in place: those there now, with all since then taken back. */
function keptBy(record: ObjectRecord, change: Change, later: readonly Change[], list: keyof Entries): number {
  const added = (one: Change): number => one[`${list}Added`]?.length ?? 0;
  const removed = (one: Change): number => one[`${list}Removed`]?.length ?? 0;
  return later.reduce((count, one) => count - added(one) + removed(one), record[list].length) - added(change);
}

/**
 * What a change dropped for not carrying it over. A replace takes every entry, or those of other controllers;
 * whoever takes out just one of their own meant to.
 */
export function strippedBy(
  context: Context,
  record: ObjectRecord,
  change: Change,
  later: readonly Change[],
): Entries {
  const { ownersRemoved = [], finalizersRemoved = [], manager, undone = [] } = change;
  const undidAnother =
    manager !== undefined && undone.some((name) => name !== manager && !appliesManifests(name));
  const tookAll = (list: keyof Entries): boolean => keptBy(record, change, later, list) === 0;
  const owners = tookAll('owners') || undidAnother ? ownersRemoved : [];

  const isByStranger = (finalizer: string): boolean =>
    manager !== undefined &&
    !undone.includes(manager) &&
    !tellingWordsOf(manager).includes(tellingWordsOf(domainOf(finalizer))[0] ?? '');
  const isStripped = (finalizer: string): boolean =>
    tookAll('finalizers')
      ? owners.length > 0 || undone.length > 1 || isByStranger(finalizer)
      : undidAnother && isByStranger(finalizer);
  const finalizers = finalizersRemoved.filter(
    (finalizer) => isStripped(finalizer) && !knownAs(context, finalizer, record.groupKind)?.entry.builtIn,
  );
  return { owners, finalizers };
}
