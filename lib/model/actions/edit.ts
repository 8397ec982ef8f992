import { factsOf } from '@/lib/model/objects/facts';
import type { Propagation } from './action';
import { finalizersOf, type ObjectRecord, type OwnerReference } from '@/lib/model/objects/record';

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

/** As RBAC names it. */
export function verbOf(edit: Edit): 'delete' | 'patch' {
  return edit.type === 'delete' ? 'delete' : 'patch';
}

function ownersAfter(owners: readonly OwnerReference[], update: Update): OwnerReference[] {
  const kept = owners
    .filter(({ uid }) => !update.dropOwners?.includes(uid))
    .map((owner) => (owner.uid === update.unblockOwner ? { ...owner, blockOwnerDeletion: false } : owner));
  return [...kept, ...(update.addOwners ?? [])];
}

/** A Namespace's second list comes first. */
export function withoutFinalizer(record: ObjectRecord, finalizer: string): ObjectRecord {
  const without = (names: readonly string[]): string[] => names.filter((name) => name !== finalizer);
  const facts = factsOf(record, 'namespace');
  return facts?.specFinalizers.includes(finalizer)
    ? { ...record, facts: { ...facts, specFinalizers: without(facts.specFinalizers) } }
    : { ...record, finalizers: without(record.finalizers) };
}

export function afterUpdate(record: ObjectRecord, update: Update): ObjectRecord {
  const { dropFinalizer, addFinalizers = [], dropOwners, addOwners, unblockOwner } = update;
  const kept = dropFinalizer === undefined ? record : withoutFinalizer(record, dropFinalizer);
  const owners =
    (dropOwners ?? addOwners ?? unblockOwner) ? ownersAfter(record.owners, update) : record.owners;
  return { ...kept, owners, finalizers: [...kept.finalizers, ...addFinalizers] };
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
