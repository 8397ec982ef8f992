import type { ObjectRecord, OwnerReference } from '@/lib/model/objects/record';

/** When something happened, by the cluster's clock. */
export interface Moment {
  /** The latest that it can have been. */
  at: number;
  /** Present if no watch was live then, so that it lies between the two. */
  earliest?: number;
  /** The resource version of the write, which orders it among others. It is not stored. */
  version?: number;
}

/** The place in this list is what is stored, so add only at its end. */
export const DELETION_REASONS = [
  'direct',
  'owner',
  'namespace',
  'definition',
  'invalid-reference',
  'replaced',
  'finished',
  'cleaned-up',
  'followed',
] as const;
export type DeletionReason = (typeof DELETION_REASONS)[number];

/** Why an object went. */
export interface Origin {
  reason: DeletionReason;
  /** The order of events allows another reason too. */
  isUnsettled?: boolean;
  /** The object whose deletion brought this one about. A root has none. */
  parentUid?: string;
  /** The id of its cascade, which is that of the root. */
  cascade: number;
  isRoutine: boolean;
}

/** All that is kept of a request. */
export interface Requester {
  user: string;
  /** The user whose credentials acted as `user`. */
  impersonator?: string;
  client?: string;
  at: number;
  propagation?: string;
  isEviction?: true;
}

/** The deletion of one object. Without `gone` it is under way, and is stored only because others went by it. */
export interface Deletion {
  /** As it was last seen. */
  record: ObjectRecord;
  began: Moment;
  /** When it began to wait for its dependents, in the foreground. */
  waitsSince?: Moment;
  gone?: Moment;
  origin: Origin;
  by?: Requester;
}

/** An object's owners and finalizers until the write that changed them. */
export interface EarlierState {
  object: Pick<ObjectRecord, 'uid' | 'groupKind' | 'namespace' | 'name' | 'createdAt'>;
  /** Of that write: the same whichever replica saw it. */
  resourceVersion: string;
  until: number;
  owners: readonly OwnerReference[];
  finalizers: readonly string[];
}

/** A request to delete that the API server accepted. */
export interface DeletionRequest {
  id: string;
  /** The plural with its group: `pods`, `deployments.apps`. */
  resource: string;
  /** A Namespace is in itself, and any other cluster-scoped object in `''`. */
  place: string;
  /** Empty for a whole collection. */
  name: string;
  /** Known of Ownerscope's own requests only. */
  uid?: string;
  answeredAt: number;
  /** Its options were seen, so it was surely no dry run. */
  isSure: boolean;
  by: Requester;
}

export interface Span {
  from: number;
  to: number;
}

/** The flags of the same names. */
export interface HistoryOptions {
  /** Milliseconds. */
  history: number;
  historyLimit: number;
}
