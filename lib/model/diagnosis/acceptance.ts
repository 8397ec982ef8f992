import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';

export const MAX_REASON_LENGTH = 500;
const DAY_MS = 86_400_000;

/** How long a finding counts as new. */
export const NEW_FOR_DAYS = 7;
export const NEW_FOR_MS = NEW_FOR_DAYS * DAY_MS;

export const untilSchema = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: 'Give a day such as 2027-03-31, or a time with its zone such as 2027-03-31T09:00:00Z',
});

/** A day lasts to its end, in UTC. */
export function endOf(until: string): number {
  return Date.parse(until) + (until.includes('T') ? 0 : DAY_MS - 1);
}

export const acceptanceSchema = z.object({
  id: reveals('nothing'),
  /** Withheld from whoever sees only part of the finding, since it may name the rest. */
  reason: reveals('filtered').optional(),
  by: reveals('nothing'),
  at: z.iso.datetime(),
  until: z.iso.datetime().optional(),
  /** Why it no longer holds. */
  lapsed: z.enum(['expired', 'worse']).optional(),
});
export type Acceptance = z.infer<typeof acceptanceSchema>;

export function isInForce(acceptance: Acceptance | undefined): acceptance is Acceptance {
  return acceptance !== undefined && acceptance.lapsed === undefined;
}
