import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { fixSchema } from '@/lib/model/actions/action';
import { causeSchema, findingSchema } from './finding';
import { healthSchema } from './health';
import { managerSchema } from './manager';
import { refSchema } from '@/lib/model/objects/ref';
import { sentenceSchema } from '@/lib/model/text/sentence';
import { judgementSchema } from '@/lib/model/controllers/verdict';
import { pastSchema, sinceSchema } from '@/lib/model/history/past';

export const referenceStateSchema = z.enum([
  'valid',
  'gone',
  'replaced',
  'wrong-name',
  'wrong-namespace',
  'wrong-scope',
  'unresolvable',
  'unknown',
]);
export type ReferenceState = z.infer<typeof referenceStateSchema>;

const deletionSchema = z.object({
  state: z.enum(['deleting', 'stuck']),
  since: z.iso.datetime(),
  ageUnknown: findingSchema.shape.ageUnknown,
  /** The chain to the first cause, in plain words. */
  story: sentenceSchema,
  /** The objects from this one down to the first cause's. */
  path: z.array(refSchema),
  causes: z.array(causeSchema),
  causeCount: z.number(),
  /** What will block once the causes are cleared. */
  next: z.array(causeSchema),
  /** Kubernetes' own finalizers on the path, which need no help. */
  clearsByItself: z.array(z.object({ object: refSchema, finalizer: reveals('object') })),
});
export type Deletion = z.infer<typeof deletionSchema>;

const usageSchema = refSchema.extend({
  /** Completes "<user> … <used>": `mounts`, `runs as`. */
  relation: reveals('nothing'),
});
export type UsageRef = z.infer<typeof usageSchema>;

/** What depends on who is asking, or is fetched for the asking. An older incident has none of it. */
const standingSchema = z.object({
  /** With that of all under it. Absent for a kind that reports none, and while `healthUnknown`. */
  health: reveals('object', healthSchema).optional(),
  healthUnknown: z.boolean().optional(),
  /** These two are cut, and have their full counts beside them. */
  uses: z.array(usageSchema).optional(),
  usesCount: z.number().optional(),
  usedBy: z.array(usageSchema).optional(),
  usedByCount: z.number().optional(),
  /** Something was not read, so that either list may be short. */
  usesUnknown: z.boolean().optional(),
  /** What is above it, the nearest first, by controllers where there is a choice. */
  lineage: z.array(refSchema).optional(),
  /** The release or the like that its tree belongs to, and the one that it stands for itself. */
  manager: reveals('object', managerSchema).optional(),
  manages: reveals('object', managerSchema).optional(),
});
export type Standing = z.infer<typeof standingSchema>;

export const detailSchema = z.object({
  object: refSchema,
  createdAt: z.iso.datetime(),
  labels: reveals('object', z.record(z.string(), z.string()), () => ({})),
  owners: z.array(
    refSchema.extend({
      name: reveals('owner'),
      controller: z.boolean(),
      blockOwnerDeletion: z.boolean(),
      state: referenceStateSchema,
      /** For any state but `valid`: what is wrong, and what the collector will do about it. */
      explanation: sentenceSchema.optional(),
      fixes: z.array(fixSchema),
    }),
  ),
  /** Cut; `dependentCount` is the full count. */
  dependents: z.array(refSchema),
  dependentCount: z.number(),
  finalizers: z.array(reveals('object', judgementSchema)),
  deletion: deletionSchema.nullable(),
  /** The findings that it is an affected object of, with its own causes in all but stuck deletions. */
  findings: z.array(findingSchema.pick({ id: true, type: true, severity: true, causes: true })),
  /** Tools that track it without an owner reference. The collector ignores these. */
  managedBy: z.array(sentenceSchema.extend({ tool: reveals('nothing'), parent: refSchema.optional() })),
  /** Best first. */
  likelyOwners: z.array(sentenceSchema.extend({ owner: refSchema })),
  /** Worth knowing but no trouble: a pause annotation, a shared object with no controller. */
  notes: z.array(sentenceSchema),
  /** Oldest first, for this object and those on its path. */
  timeline: z.array(sentenceSchema.extend({ at: z.iso.datetime() })),
  ...standingSchema.shape,
  past: pastSchema.optional(),
  since: sinceSchema.optional(),
});
export type Detail = z.infer<typeof detailSchema>;
