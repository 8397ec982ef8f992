import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { actionTypeSchema } from './action';
import type { OwnWrite } from '@/lib/model/history/change';
import { ownerReferenceSchema } from '@/lib/model/objects/record';
import { refSchema } from '@/lib/model/objects/ref';
import { sentenceSchema } from '@/lib/model/text/sentence';
import { judgementSchema } from '@/lib/model/controllers/verdict';

export const outcomeSchema = z.enum(['done', 'refused', 'changed', 'no-effect', 'unknown']);
export type Outcome = z.infer<typeof outcomeSchema>;

/** Context names collide, so a stored record also has the UID of `kube-system` where that could be read. */
export const clusterIdentitySchema = z.object({
  name: reveals('nothing'),
  uid: reveals('nothing').optional(),
});
export type ClusterIdentity = z.infer<typeof clusterIdentitySchema>;

/** What a cluster's stored records are filed under. */
export function clusterKeyOf({ name, uid }: ClusterIdentity): string {
  return uid ?? `context:${name}`;
}

const ownershipSchema = z.object({
  owners: z.array(ownerReferenceSchema),
  finalizers: z.array(z.string()),
  terminating: z.boolean(),
});
export type Ownership = z.infer<typeof ownershipSchema>;

/** `accept` and `withdraw` are of a finding's acceptance, and send nothing to the cluster. */
const auditedTypeSchema = z.enum([...actionTypeSchema.options, 'accept', 'withdraw']);

/** An action without its targets, since each has an entry of its own. */
export const auditedActionSchema = z.object({
  type: auditedTypeSchema,
  finalizer: z.string().optional(),
  ownerUid: z.string().optional(),
  controller: z.boolean().optional(),
  blockOwnerDeletion: z.boolean().optional(),
  replaces: z.string().optional(),
  propagation: z.string().optional(),
  findingId: z.string().optional(),
  until: z.iso.datetime().optional(),
});

/** Where in a runbook a write was made. `step` counts from 1. */
const placeInRunbookSchema = z.object({
  title: sentenceSchema,
  step: z.number(),
  stepCount: z.number(),
  stepTitle: sentenceSchema,
});
export type PlaceInRunbook = z.infer<typeof placeInRunbookSchema>;

const intentSchema = z.object({
  /** Shared by the writes of one action, or of one run of a runbook. */
  batch: reveals('nothing'),
  /** The signed-in user or, without sign-in, whoever the server's own credentials stand for. */
  user: reveals('nothing'),
  action: reveals('object', auditedActionSchema),
  /** "Remove finalizer db.example.com/cleanup from Database orders". */
  description: sentenceSchema,
  object: refSchema,
  /** For a finalizer: the verdict just before the write, with its evidence. */
  judgement: reveals('object', judgementSchema).optional(),
  confirmation: z.enum(['none', 'click', 'typed']),
  before: reveals('object', ownershipSchema),
  runbook: placeInRunbookSchema.optional(),
  /** The object's manifest was saved first. */
  hasManifest: z.literal(true).optional(),
});
export type AuditIntent = z.infer<typeof intentSchema>;

const resultSchema = z.object({
  outcome: outcomeSchema,
  message: reveals('filtered'),
  /** As read back: `null` if the object is gone, absent if it could not be read. */
  after: reveals('object', ownershipSchema).nullable().optional(),
});
export type AuditResult = z.infer<typeof resultSchema>;

/** One write to one object. It has no outcome while it is in flight, or if the server stopped before it learnt one. */
export const auditEntrySchema = intentSchema.extend({
  id: reveals('nothing'),
  cluster: clusterIdentitySchema,
  startedAt: z.iso.datetime(),
  completedAt: z.iso.datetime().optional(),
  ...resultSchema.partial().shape,
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;

/** The log of one cluster. Calls that overlap share a transaction, so a bulk action needs no batching of its own. */
export interface AuditLog {
  /**
   * Resolves to the entry's id once it is durable. If it rejects, with a `Problem`, the write must not be sent.
   * `ownWrites` are stored with it, so that a restarted server and other replicas know whose write it was.
   */
  begin(intent: AuditIntent, ownWrites: readonly OwnWrite[]): Promise<string>;
  /** Whether an entry that overlaps this one in time made the same change to the same object. Never rejects. */
  wasDoneByAnother(id: string): Promise<boolean>;
  /** Never rejects. `false` means that the result is not stored yet, and will be when storage recovers. */
  complete(id: string, result: AuditResult): Promise<boolean>;
}

const exactly = z.string().min(1).max(512).optional();

export const auditFilterSchema = z.object({
  /** Words that all occur in its description, namespace, user, cluster or outcome. */
  q: z.string().max(200).optional(),
  /** Its name, or the UID of its `kube-system`. */
  cluster: exactly,
  namespace: exactly,
  uid: exactly,
  user: exactly,
  batch: exactly,
  type: auditedTypeSchema.optional(),
  /** `pending`: no outcome was recorded. */
  outcome: z.enum([...outcomeSchema.options, 'pending']).optional(),
  since: z.iso.datetime({ offset: true }).optional(),
  until: z.iso.datetime({ offset: true }).optional(),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;
