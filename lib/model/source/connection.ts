import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';

export const connectionSchema = z.object({
  /** `connected` once discovery has answered; `misconfigured` will not mend by retrying. */
  state: z.enum(['connecting', 'connected', 'unreachable', 'unauthorized', 'misconfigured']),
  /** What went wrong, and what to do about it. */
  message: reveals('filtered').optional(),
  advice: reveals('filtered').optional(),
});
export type Connection = z.infer<typeof connectionSchema>;
