import { z } from 'zod';

export const connectionSchema = z.object({
  /** `connected` once discovery has answered; `misconfigured` will not mend by retrying. */
  state: z.enum(['connecting', 'connected', 'unreachable', 'unauthorized', 'misconfigured']),
  /** What went wrong, and what to do about it. */
  message: z.string().optional(),
  advice: z.string().optional(),
});
export type Connection = z.infer<typeof connectionSchema>;
