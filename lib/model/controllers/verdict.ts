import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { refSchema } from '@/lib/model/objects/ref';
import { sentenceSchema } from '@/lib/model/text/sentence';

export const verdictSchema = z.enum(['alive', 'down', 'dead', 'unknown']);
export type Verdict = z.infer<typeof verdictSchema>;

const WORST_FIRST: readonly Verdict[] = ['dead', 'down', 'unknown', 'alive'];

export function compareVerdicts(a: Verdict, b: Verdict): number {
  return WORST_FIRST.indexOf(a) - WORST_FIRST.indexOf(b);
}

export const riskSchema = z.enum(['harmless', 'cluster-leak', 'external-leak', 'data-loss']);

/** Evidence never holds an age, so it changes only when the facts do. `at` is the moment that it speaks of. */
export const evidenceSchema = sentenceSchema.extend({ at: z.iso.datetime().optional() });
export type Evidence = z.infer<typeof evidenceSchema>;

const controllerSchema = z.object({
  /** What stands for it: a workload, or failing that its Lease, ServiceAccount or target. No UID if gone unseen. */
  object: refSchema,
  state: z.enum(['running', 'down', 'gone', 'external']),
});
export type Controller = z.infer<typeof controllerSchema>;

/** The verdict on one finalizer, and what it rests on. */
export const judgementSchema = z.object({
  name: reveals('object'),
  verdict: verdictSchema,
  /** The rule that decided. */
  basis: z.enum([
    'built-in',
    'target-gone',
    'running',
    'acted',
    'not-running',
    'no-rights',
    'not-leading',
    'uninstalled',
    'may-run-elsewhere',
    'incomplete',
    'no-trace',
  ]),
  /** It is the last verdict from before something that it rests on went out of sight. */
  stale: z.literal(true).optional(),
  evidence: z.array(evidenceSchema),
  controller: controllerSchema.optional(),
  /** For a controller that runs and cannot act: how to clear its way. */
  remedy: sentenceSchema.optional(),
  known: z
    .object({
      project: reveals('nothing'),
      cleansUp: reveals('nothing').optional(),
      ifRemoved: reveals('nothing').optional(),
      risk: riskSchema.optional(),
    })
    .optional(),
});
export type Judgement = z.infer<typeof judgementSchema>;
