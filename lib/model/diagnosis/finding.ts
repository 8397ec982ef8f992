import { z } from 'zod';
import { fixSchema } from '@/lib/model/actions/action';
import { reasonSchema } from './reasons';
import { refSchema } from '@/lib/model/objects/ref';
import { sentenceSchema } from '@/lib/model/text/sentence';
import { judgementSchema, verdictSchema } from '@/lib/model/controllers/verdict';

export const causeSchema = sentenceSchema.extend({
  reason: reasonSchema,
  object: refSchema,
  finalizer: z.string().optional(),
  verdict: verdictSchema.optional(),
  judgement: judgementSchema.optional(),
  /** Equal for causes that are one trouble, such as one finalizer on many objects. */
  key: z.string(),
  /** How many causes have this key, this one included; a list shows only a few of them. */
  alike: z.number(),
  /** It cannot clear by itself. */
  permanent: z.boolean(),
  advice: sentenceSchema,
  /** The right fix first. Empty if it is outside Ownerscope's actions. */
  fixes: z.array(fixSchema),
});
export type Cause = z.infer<typeof causeSchema>;

export const findingTypeSchema = z.enum([
  'stuck-deletion',
  'dead-finalizer',
  'invalid-owner',
  'orphan',
  'stranded',
  'ownership-lost',
  'controller-fight',
  'collector-stalled',
  'collected-again',
]);
export type FindingType = z.infer<typeof findingTypeSchema>;

/** Worst first. */
export const severitySchema = z.enum(['critical', 'warning', 'info']);
export type Severity = z.infer<typeof severitySchema>;

export const findingSchema = sentenceSchema.extend({
  /** Stable for as long as the trouble lasts. */
  id: z.string(),
  type: findingTypeSchema,
  severity: severitySchema,
  /** "Platform eu-west", "212 Deployments". */
  title: sentenceSchema,
  /** A few words on the cause, to stand under the title. `summary` is the whole sentence. */
  brief: sentenceSchema,
  since: z.iso.datetime().optional(),
  /** The first is the one to open. Cut; `objectCount` is the full count. */
  objects: z.array(refSchema),
  objectCount: z.number(),
  namespaceCount: z.number(),
  causes: z.array(causeSchema),
  causeCount: z.number(),
});
export type Finding = z.infer<typeof findingSchema>;
