export interface Reference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

export interface Metadata {
  name?: string;
  namespace?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: Reference[];
}

export type Fields = Record<string, unknown>;

export interface Manifest extends Fields {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
}

/** An object as the API server returned it. */
export interface KubeObject extends Manifest {
  metadata: Metadata & {
    name: string;
    uid: string;
    resourceVersion: string;
    deletionTimestamp?: string;
    deletionGracePeriodSeconds?: number;
    managedFields?: {
      manager: string;
      subresource?: string;
      time: string;
      fieldsV1: Record<string, Fields>;
    }[];
  };
  spec?: Fields;
  status?: Fields & { conditions?: { type: string; status: string }[] };
}

export const NO_SUCH_UID = '00000000-0000-4000-8000-000000000000';
export const BLOCKING = { blockOwnerDeletion: true };
export const CONTROLLER = { blockOwnerDeletion: true, controller: true };

/** An owner reference to an object. `changes` sets its flags, or spoils it. */
export function ref({ apiVersion, kind, metadata }: KubeObject, changes: Partial<Reference> = {}): Reference {
  return { apiVersion, kind, name: metadata.name, uid: metadata.uid, ...changes };
}

/** Metadata with one owner reference. */
export function ownedBy(owner: KubeObject, changes: Partial<Reference> = {}): Metadata {
  return { ownerReferences: [ref(owner, changes)] };
}

export function hasCondition(object: KubeObject, type: string, status = 'True'): boolean {
  return object.status?.conditions?.some((other) => other.type === type && other.status === status) ?? false;
}
