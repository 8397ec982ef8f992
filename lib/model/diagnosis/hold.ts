import { z } from 'zod';
import { remarkSchema } from './remark';

/** What can be learned by asking about one finalizer on one terminating object. It is stored in dumps. */
export const holdSchema = z.object({
  remark: remarkSchema.optional(),
  /** Set if a dry run of the finalizer's removal did not remove it. `by` is the webhook or policy that denied it. */
  refusal: z
    .object({
      outcome: z.enum(['denied', 'invalid', 'undone']),
      by: z.string().optional(),
      message: z.string(),
    })
    .optional(),
});
export type Hold = z.infer<typeof holdSchema>;
