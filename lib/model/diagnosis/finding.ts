import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { fixSchema } from '@/lib/model/actions/action';
import { acceptanceSchema } from './acceptance';
import { reasonSchema } from './reasons';
import { type Ref, refSchema } from '@/lib/model/objects/ref';
import { hiddenPart, say, sentenceSchema } from '@/lib/model/text/sentence';
import { evidenceSchema, judgementSchema, verdictSchema } from '@/lib/model/controllers/verdict';

/** A sentence about `object`. If that is hidden, it keeps its place in a chain and loses its words. */
export const troubleSchema = sentenceSchema.extend({
  parts: reveals(
    'object',
    sentenceSchema.shape.parts,
    (object: Ref) =>
      say`The cause is in ${hiddenPart(object, 'name')}, which your rights do not let you see.`.parts,
  ),
});

export const causeSchema = troubleSchema.extend({
  reason: reasonSchema,
  object: refSchema,
  finalizer: reveals('object').optional(),
  verdict: verdictSchema.optional(),
  judgement: reveals('object', judgementSchema).optional(),
  /** For a leftover: what shows that it is one. */
  evidence: reveals('object', z.array(evidenceSchema)).optional(),
  /** For a leftover: something still uses it, so its deletion is not offered. */
  inUse: z.boolean().optional(),
  /** Equal for causes that are one trouble, such as one finalizer on many objects. */
  key: reveals('names'),
  /** How many causes have this key, this one included; a list shows only a few of them. */
  alike: z.number(),
  /** It cannot clear by itself. */
  permanent: z.boolean(),
  advice: reveals('object', sentenceSchema, () => say`Share this with someone who may list that kind there.`),
  /** The right fix first. Empty if it is outside Ownerscope's actions. */
  fixes: z.array(reveals('object', fixSchema)),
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
  'dead-dependency',
  'leftover',
]);
export type FindingType = z.infer<typeof findingTypeSchema>;

/** Worst first. */
export const severitySchema = z.enum(['critical', 'warning', 'info']);
export type Severity = z.infer<typeof severitySchema>;

export const findingSchema = sentenceSchema.extend({
  /** Stable for as long as the trouble lasts. */
  id: reveals('uids'),
  type: findingTypeSchema,
  severity: severitySchema,
  /** "Platform eu-west", "212 Deployments". */
  title: sentenceSchema,
  /** A few words on the cause, to stand under the title. `summary` is the whole sentence. */
  brief: sentenceSchema,
  since: z.iso.datetime().optional(),
  /** When Ownerscope first saw it, across restarts. A scan and a dump have none. */
  firstSeen: z.iso.datetime().optional(),
  /** It arose in the last week. One that was there before Ownerscope could see it is not new. */
  isNew: z.literal(true).optional(),
  acceptance: acceptanceSchema.optional(),
  /** It is as last seen, since a watch that it rests on is down. */
  stale: z.literal(true).optional(),
  /** Nothing dates the dump, so more time may have passed since then than its clock shows. */
  ageUnknown: z.boolean().optional(),
  /** The first is the one to open. Cut; `objectCount` is the full count. */
  objects: z.array(refSchema),
  objectCount: z.number(),
  namespaceCount: z.number(),
  causes: z.array(causeSchema),
  causeCount: z.number(),
});
export type Finding = z.infer<typeof findingSchema>;
