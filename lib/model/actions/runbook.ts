import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { causeSchema } from '@/lib/model/diagnosis/finding';
import { verdictSchema } from '@/lib/model/controllers/verdict';
import { refSchema } from '@/lib/model/objects/ref';
import { sentenceSchema } from '@/lib/model/text/sentence';
import { actionSchema } from './action';
import { actionRequestSchema, planSchema, resultSchema } from './plan';

const stepIds = z.array(z.string().min(1).max(512)).max(200);

export const goalSchema = z.object({
  type: z.enum(['unstick', 'uninstall']),
  /** To uninstall: a controller's workload, a Helm release's record, or an Argo CD or Flux application. */
  uid: z.string().min(1).max(128),
  /** The optional steps to take, by `id`. A finalizer's name stands for every step that would skip its clean-up. */
  add: stepIds.optional(),
  leaveOut: stepIds.optional(),
});
export type Goal = z.infer<typeof goalSchema>;

export const stepSchema = sentenceSchema.extend({
  id: reveals('nothing'),
  /** A run makes each `write`, sits out each `wait`, and ends at the first `manual` step. */
  state: z.enum(['write', 'wait', 'manual', 'left-out']),
  action: reveals('filtered', actionSchema).optional(),
  /** What only a person or another tool can do: the `note` and the `command`, as plain text. */
  manual: reveals('filtered').optional(),
  note: sentenceSchema,
  command: reveals('filtered').optional(),
  /** It writes only if the goal's `add` names it. These are the words for that choice. */
  option: reveals('nothing').optional(),
  /** The goal's `leaveOut` may name it. */
  mayLeaveOut: z.literal(true).optional(),
  /** It comes after a manual step, so a run does not get to it. Plan again once that is done. */
  deferred: z.literal(true).optional(),
  /** It rests on something that only a person can know, which its `note` says. */
  checkFirst: z.literal(true).optional(),
  verdict: verdictSchema.optional(),
  /** Of its first object, with the evidence. */
  cause: causeSchema.optional(),
  /** Cut; `objectCount` is the full count. */
  objects: z.array(refSchema),
  objectCount: z.number(),
});
export type Step = z.infer<typeof stepSchema>;

/** One list in the answer to "Is it safe to uninstall this?". Cut; `objectCount` is the full count. */
const inventorySchema = z.object({
  title: reveals('nothing'),
  objects: z.array(refSchema),
  objectCount: z.number(),
});

export const runbookSchema = planSchema
  .pick({
    allowed: true,
    refusal: true,
    warnings: true,
    confirmation: true,
    phrase: true,
    digest: true,
    kubectl: true,
    forecast: true,
    rehearsal: true,
    explanation: true,
  })
  .extend({
    steps: z.array(stepSchema),
    /** A run reaches the goal, with nothing left to a person and nothing to a race. */
    complete: z.boolean(),
    /** The answer in a sentence or two. */
    outlook: sentenceSchema,
    inventory: z.array(inventorySchema),
  });
export type Runbook = z.infer<typeof runbookSchema>;

export const runRequestSchema = actionRequestSchema.omit({ action: true }).extend({ goal: goalSchema });
export type RunRequest = z.infer<typeof runRequestSchema>;

export const runOutcomeSchema = z.object({
  reached: z.boolean(),
  /** Why it ended before all that it could do was done. */
  stopped: reveals('filtered').optional(),
  /** Of its audit entries and saved manifests. A rehearsal has none. */
  batch: reveals('nothing').optional(),
});
export type RunOutcome = z.infer<typeof runOutcomeSchema>;

export const runReportSchema = runOutcomeSchema.extend({
  /** One for each of the runbook's steps. */
  steps: z.array(z.object({ results: z.array(resultSchema) })),
});
export type RunReport = z.infer<typeof runReportSchema>;

/** `step` is an index into the runbook's steps. */
export type RunProgress =
  ({ step: number } & z.infer<typeof resultSchema>) | { step?: number; waiting: string };
export type RunLine = RunProgress | RunOutcome;

/** Whether a run makes this step's writes. */
export function isRun({ state, deferred }: Pick<Step, 'state' | 'deferred'>): boolean {
  return state === 'write' && !deferred;
}
