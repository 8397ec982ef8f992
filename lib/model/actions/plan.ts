import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { actionSchema } from './action';
import { outcomeSchema } from './audit';
import { forecastSchema } from './forecast';
import { refSchema } from '@/lib/model/objects/ref';
import { sentenceSchema } from '@/lib/model/text/sentence';

/** Mildest first. */
export const confirmationSchema = z.enum(['none', 'click', 'typed']);
export type Confirmation = z.infer<typeof confirmationSchema>;

const harmSchema = z.enum(['hang', 'data-loss', 'abandoned-finalizer']);
export type Harm = z.infer<typeof harmSchema>;

export const planSchema = z.object({
  allowed: z.boolean(),
  refusal: reveals('filtered').optional(),
  warnings: z.array(reveals('filtered')),
  confirmation: confirmationSchema,
  phrase: reveals('filtered').optional(),
  digest: reveals('nothing'),
  /** POSIX shell, one line for each object, with the same guards as Ownerscope's own write. */
  kubectl: reveals('filtered'),
  forecast: forecastSchema,
  refusedBy: z.enum(['check', 'dry-run', 'read-only']).optional(),
  /** On a dump: performing it changes only what Ownerscope shows. */
  rehearsal: z.boolean(),
  /** Of many objects a sample is tried now, and each of the `untried` just before its write. */
  dryRun: z.object({ passed: z.number(), rejected: z.number(), untried: z.number().optional() }),
  /** The objects that would be written. Cut; `targetCount` is the full count. */
  targets: z.array(refSchema),
  targetCount: z.number(),
  /** Something would hang for good, lose data, or keep a finalizer that nobody is left to remove. */
  harms: z.array(harmSchema),
  /** The plan in sentences whose names can be linked. `refusal` and `warnings` are the same words as above. */
  explanation: z.object({
    title: sentenceSchema,
    refusal: sentenceSchema.optional(),
    warnings: z.array(sentenceSchema),
    /** What it means beyond the forecast, such as the clean-up that is skipped. */
    consequences: z.array(sentenceSchema),
  }),
});
export type Plan = z.infer<typeof planSchema>;

export const resultSchema = z.object({
  uid: reveals('uids'),
  outcome: outcomeSchema,
  message: reveals('filtered'),
  object: refSchema.optional(),
  /** The action that takes it back. */
  undo: reveals('object', actionSchema).optional(),
});
export type Result = z.infer<typeof resultSchema>;

export const actionRequestSchema = z.object({
  action: actionSchema,
  digest: z.string().min(1).max(128),
  phrase: z.string().max(1024).optional(),
});
export type ActionRequest = z.infer<typeof actionRequestSchema>;

/** The actions that have been rehearsed on a dump since its last reset, oldest first. */
export const rehearsalSchema = z.object({ steps: z.array(sentenceSchema) });
