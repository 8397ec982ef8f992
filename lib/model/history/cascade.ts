import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { refSchema } from '@/lib/model/objects/ref';
import { sentenceSchema } from '@/lib/model/text/sentence';
import { DELETION_REASONS } from './deletion';

const requesterSchema = z.object({
  user: reveals('filtered'),
  /** The user whose credentials acted as `user`. */
  impersonator: reveals('filtered').optional(),
  client: reveals('filtered').optional(),
  at: z.iso.datetime(),
  propagation: reveals('filtered').optional(),
});

export const deletedObjectSchema = z.object({
  object: refSchema,
  createdAt: z.iso.datetime(),
  /** The earliest that its deletion can have begun. */
  beganAt: z.iso.datetime(),
  /** Absent while it is still terminating. */
  goneAt: z.iso.datetime().optional(),
  /** Present if it went while no watch was live, at some time between this and `goneAt`. */
  earliest: z.iso.datetime().optional(),
  reason: z.enum(DELETION_REASONS),
  /** The order of events allows another reason too. */
  unsettled: z.literal(true).optional(),
  why: sentenceSchema,
  /** The UID of the object whose deletion brought this one about. */
  parent: reveals('uids').optional(),
  by: requesterSchema.optional(),
});
export type DeletedObject = z.infer<typeof deletedObjectSchema>;

/** One deletion, and all that went by it. */
export const cascadeSchema = deletedObjectSchema
  .pick({ beganAt: true, earliest: true, reason: true, unsettled: true, why: true, by: true })
  .extend({
    root: refSchema,
    /** When its objects went. If they went over more than a minute, when the last of them began to. */
    at: z.iso.datetime(),
    /** The root has not gone yet. */
    terminating: z.literal(true).optional(),
    routine: z.boolean(),
    /** Those that have gone, the root included. Cut; `objectCount` is the full count. */
    objects: z.array(refSchema),
    objectCount: z.number(),
    kinds: z.array(z.object({ kind: reveals('nothing'), count: z.number() })),
  });
export type Cascade = z.infer<typeof cascadeSchema>;

/** What the history has of one object, whether or not it has gone. */
export const objectHistorySchema = z.object({
  object: refSchema,
  /** With `cascade` and `members`, present once it has gone, or others have gone by it. */
  deletion: deletedObjectSchema.optional(),
  cascade: cascadeSchema.optional(),
  /** Cut, but never without this object and those that led to it. */
  members: z.array(deletedObjectSchema),
  /** Other objects that had its name, newest first. */
  lives: z.array(deletedObjectSchema),
  /** The object that has its name now. */
  successor: refSchema.optional(),
  /** This server reads Kubernetes' audit events, so it can know who deleted what. */
  hasAuditEvents: z.boolean(),
});
export type ObjectHistory = z.infer<typeof objectHistorySchema>;

const spanSchema = z.object({ from: z.iso.datetime(), to: z.iso.datetime() });

/** How much went when, and how far the history can be trusted. */
export const timelineSchema = spanSchema.extend({
  hours: z.number(),
  /** Of equal length, oldest first. */
  buckets: z.array(spanSchema.extend({ count: z.number(), routine: z.number() })),
  /** When nothing was watching. */
  gaps: z.array(spanSchema),
  /** How far back it reaches. Absent if nothing has been recorded. */
  reach: z.iso.datetime().optional(),
  /** Present if the store has been full: routine churn and changes to living objects reach only this far. */
  routineReach: z.iso.datetime().optional(),
  hasAuditEvents: z.boolean(),
});
export type Timeline = z.infer<typeof timelineSchema>;
