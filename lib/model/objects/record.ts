import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import type { Facts } from './facts';
import type { Links } from '@/lib/model/relations/links';
import { API_SERVICE, isCustomKind } from './kinds';
import type { GroupKind, Ref } from './ref';

export const ownerReferenceSchema = z.object({
  apiVersion: reveals('nothing'),
  kind: reveals('nothing'),
  name: reveals('owner'),
  uid: reveals('owner'),
  controller: z.boolean(),
  blockOwnerDeletion: z.boolean(),
});
export type OwnerReference = z.infer<typeof ownerReferenceSchema>;

export type Labels = Readonly<Record<string, string>>;

/** What one managedFields entry tells. Absent lists are empty. */
export interface FieldManager {
  readonly name: string;
  /** When it last changed any of its fields. */
  readonly at?: number;
  readonly subresource?: string;
  readonly finalizers?: readonly string[];
  /** UIDs of the owner references that it wrote. */
  readonly owners?: readonly string[];
  /** The status fields that it holds, sorted, at most three deep: `phase`, `conditions[Ready].status`. */
  readonly statusFields?: readonly string[];
}

/** All that is kept of an object. Never changed once made; times are milliseconds since the epoch. */
export interface ObjectRecord extends Readonly<Ref> {
  readonly groupKind: GroupKind;
  readonly resourceVersion: string;
  readonly createdAt: number;
  /** `deletionTimestamp`: for a Pod, the end of its grace period, so perhaps in the future. */
  readonly deletedAt?: number;
  readonly gracePeriodSeconds?: number;
  readonly owners: readonly OwnerReference[];
  /** `metadata.finalizers` only; `finalizersOf` adds a Namespace's second list. */
  readonly finalizers: readonly string[];
  readonly labels: Labels;
  /** Only those that `isKeptAnnotation` allows. */
  readonly annotations: Labels;
  readonly managers: readonly FieldManager[];
  /** From spec and status, for the kinds in `FactsByKind`. */
  readonly facts?: Facts;
  /** From spec and status, for the kinds that name others in a relation. */
  readonly links?: Links;
}

export function finalizersOf(record: ObjectRecord): readonly string[] {
  const { facts, finalizers } = record;
  return facts?.type === 'namespace' ? [...finalizers, ...facts.specFinalizers] : finalizers;
}

export type Terminating = ObjectRecord & { deletedAt: number };

export function isTerminating(record: ObjectRecord): record is Terminating {
  return record.deletedAt !== undefined;
}

/** When the deletion was asked for, which is before `deletedAt` if there is a grace period. */
export function deletionBegan(record: Terminating): number {
  return record.deletedAt - (record.gracePeriodSeconds ?? 0) * 1000;
}

export function isHeldBy(record: ObjectRecord | undefined, finalizer: string): record is Terminating {
  return record !== undefined && isTerminating(record) && finalizersOf(record).includes(finalizer);
}

/** A custom resource whose metadata shows that conditions were written to it, so that it is worth fetching whole. */
export function mayReportConditions({ groupKind, managers }: ObjectRecord): boolean {
  return (
    isCustomKind(groupKind) &&
    managers.some(({ statusFields }) => statusFields?.some((field) => field.startsWith('conditions')))
  );
}

export function controllerUidOf({ owners }: ObjectRecord): string | undefined {
  return owners.find(({ controller }) => controller)?.uid;
}

export function referenceTo(
  { apiVersion, kind, name, uid }: ObjectRecord,
  { controller, blockOwnerDeletion }: Pick<OwnerReference, 'controller' | 'blockOwnerDeletion'>,
): OwnerReference {
  return { apiVersion, kind, name, uid, controller, blockOwnerDeletion };
}

/** An APIService that the API server keeps for a version that CRDs serve. */
export function isRegistration({ groupKind, labels }: ObjectRecord): boolean {
  return groupKind === API_SERVICE && labels['kube-aggregator.kubernetes.io/automanaged'] === 'true';
}
