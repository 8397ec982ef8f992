import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';

export const atSchema = z.iso
  .datetime({ offset: true })
  .optional()
  .describe('Answer as at this past moment, as in `2026-03-01T09:30:00Z`');

/** What has become of an object since a past moment. `changed`: its owners, finalizers or deletion state. */
export const sinceSchema = z.enum(['gone', 'changed']);
export type Since = z.infer<typeof sinceSchema>;

/** Marks an answer as one of the past. */
export const pastSchema = z.object({
  at: z.iso.datetime(),
  /** Why it may be incomplete. */
  doubts: z.array(reveals('nothing')),
});
export type Past = z.infer<typeof pastSchema>;

export const WHAT_THE_PAST_SHOWS =
  'It shows owners, finalizers and deletions. Health and verdicts are not recorded.';
