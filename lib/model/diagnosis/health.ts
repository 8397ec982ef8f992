import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';

export const healthSchema = z.object({
  state: z.enum(['healthy', 'progressing', 'failing']),
  summary: reveals('filtered'),
  /** A word or two for a card: `2/3`, `crash loop`. */
  label: reveals('filtered'),
  /** The state is that of something under it, and worse than its own. */
  inherited: z.boolean().optional(),
  /** A failure that is over, such as a run before one that succeeded. It counts for nothing above it. */
  past: z.boolean().optional(),
});
export type Health = z.infer<typeof healthSchema>;

/** A trouble counts once, where it starts: a failing Pod, and not its ReplicaSet as well. */
export const tallySchema = z.object({
  objects: z.number(),
  failing: z.number(),
  progressing: z.number(),
  /** Those that a finding affects. */
  flagged: z.number(),
  /** Those whose health has not been read. */
  unknown: z.number(),
});
export type Tally = z.infer<typeof tallySchema>;

export function sumOf(tallies: readonly Tally[]): Tally {
  const sum = (key: keyof Tally): number => tallies.reduce((total, tally) => total + tally[key], 0);
  return {
    objects: sum('objects'),
    failing: sum('failing'),
    progressing: sum('progressing'),
    flagged: sum('flagged'),
    unknown: sum('unknown'),
  };
}

export function hasTrouble({ failing, flagged }: Tally): boolean {
  return failing + flagged > 0;
}
