import type { Update } from '@/lib/model/actions/edit';
import { factsOf } from '@/lib/model/objects/facts';
import type { Propagation } from '@/lib/model/actions/action';
import type { ObjectRecord } from '@/lib/model/objects/record';

// Ownerscope's requests and the kubectl lines are both made from these, so their guards cannot differ.

interface Operation {
  op: 'test' | 'add' | 'remove';
  path: string;
  value?: unknown;
}

const OWNERS = '/metadata/ownerReferences';

/** Last first, so that a removal does not move the entries that are still to be removed. */
function placesOf<Item>(items: readonly Item[], isWanted: (item: Item) => boolean): [number, Item][] {
  return [...items.entries()].filter(([, item]) => isWanted(item)).reverse();
}

function removals(path: string, finalizers: readonly string[], name: string | undefined): Operation[] {
  return placesOf(finalizers, (other) => other === name).flatMap(([index]): Operation[] => [
    { op: 'test', path: `${path}/${index}`, value: name },
    { op: 'remove', path: `${path}/${index}` },
  ]);
}

/** An absent list must still be absent, or creating it would overwrite what somebody else has just put there. */
function additions(path: string, present: readonly unknown[], added: readonly unknown[] = []): Operation[] {
  if (added.length === 0 || present.length > 0)
    return added.map((value) => ({ op: 'add', path: `${path}/-`, value }));
  return [
    { op: 'test', path, value: null },
    { op: 'add', path, value: added },
  ];
}

/** A Namespace's `spec.finalizers` can be written only through its `finalize` subresource. */
export function needsFinalize(record: ObjectRecord, { dropFinalizer }: Update): boolean {
  return factsOf(record, 'namespace')?.specFinalizers.some((name) => name === dropFinalizer) ?? false;
}

/** A JSON patch that fails unless this is the same object, and each entry that it touches is where it was. */
export function guardedPatch(record: ObjectRecord, update: Update): Operation[] {
  const { owners, finalizers } = record;
  const changeOwners = (
    isWanted: (uid: string) => boolean,
    change: (path: string) => Operation,
  ): Operation[] =>
    placesOf(owners, ({ uid }) => isWanted(uid)).flatMap(([index, { uid }]) => [
      { op: 'test', path: `${OWNERS}/${index}/uid`, value: uid },
      change(`${OWNERS}/${index}`),
    ]);
  const stillLiving: Operation[] = update.addOwners
    ? [{ op: 'test', path: '/metadata/deletionTimestamp', value: null }]
    : [];
  return [
    { op: 'test', path: '/metadata/uid', value: record.uid },
    ...stillLiving,
    ...removals('/metadata/finalizers', finalizers, update.dropFinalizer),
    ...removals('/spec/finalizers', factsOf(record, 'namespace')?.specFinalizers ?? [], update.dropFinalizer),
    ...additions('/metadata/finalizers', finalizers, update.addFinalizers),
    ...changeOwners(
      (uid) => uid === update.unblockOwner,
      (path) => ({ op: 'add', path: `${path}/blockOwnerDeletion`, value: false }),
    ),
    ...changeOwners(
      (uid) => update.dropOwners?.includes(uid) ?? false,
      (path) => ({ op: 'remove', path }),
    ),
    ...additions(OWNERS, owners, update.addOwners),
  ];
}

export function guardedDeletion({ uid }: ObjectRecord, propagationPolicy: Propagation): object {
  return { apiVersion: 'v1', kind: 'DeleteOptions', propagationPolicy, preconditions: { uid } };
}
