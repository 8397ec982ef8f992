import type { Propagation } from '@/lib/model/action';
import { finalizersOf, type ObjectRecord, type OwnerReference } from '@/lib/model/record';

/** Names entries and never positions, so that it still means the same after somebody else's write. */
export interface Update {
  type: 'update';
  dropFinalizer?: string;
  addFinalizers?: readonly string[];
  /** By the UID in the reference. */
  dropOwners?: readonly string[];
  addOwners?: readonly OwnerReference[];
  unblockOwner?: string;
}

/** What an action does to one object. The forecast, the patch and the read-back all follow from it. */
export type Edit = Update | { type: 'delete'; propagation: Propagation };

export interface Write {
  target: ObjectRecord;
  edit: Edit;
}

export function ownersAfter(owners: readonly OwnerReference[], update: Update): OwnerReference[] {
  const kept = owners
    .filter(({ uid }) => !update.dropOwners?.includes(uid))
    .map((owner) => (owner.uid === update.unblockOwner ? { ...owner, blockOwnerDeletion: false } : owner));
  return [...kept, ...(update.addOwners ?? [])];
}

export function finalizersAfter(finalizers: readonly string[], update: Update): string[] {
  return [...finalizers.filter((name) => name !== update.dropFinalizer), ...(update.addFinalizers ?? [])];
}

/** Whether the object already is as the update would leave it. */
export function isApplied(record: ObjectRecord, update: Update): boolean {
  const { owners } = record;
  const finalizers = finalizersOf(record);
  const added = update.addOwners ?? [];
  const isAdded = (owner: OwnerReference): boolean => added.some((other) => isSameReference(owner, other));
  return (
    !finalizers.some((name) => name === update.dropFinalizer) &&
    (update.addFinalizers ?? []).every((name) => finalizers.includes(name)) &&
    added.every((wanted) => owners.some((owner) => isSameReference(owner, wanted))) &&
    owners.every((owner) => !update.dropOwners?.includes(owner.uid) || isAdded(owner)) &&
    owners.every((owner) => owner.uid !== update.unblockOwner || !owner.blockOwnerDeletion)
  );
}

function isSameReference(a: OwnerReference, b: OwnerReference): boolean {
  return (
    a.uid === b.uid &&
    a.name === b.name &&
    a.kind === b.kind &&
    a.apiVersion === b.apiVersion &&
    a.controller === b.controller &&
    a.blockOwnerDeletion === b.blockOwnerDeletion
  );
}
