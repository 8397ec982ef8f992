import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { type Ref, refSchema } from '@/lib/model/objects/ref';

/** What an object and its controllers say about it. Fetched when asked for, and never kept. */
export const signalsSchema = z.object({
  object: refSchema,
  conditions: z.array(
    reveals(
      'object',
      z.object({
        type: z.string(),
        status: z.string(),
        reason: z.string().optional(),
        message: z.string().optional(),
        since: z.iso.datetime().optional(),
      }),
    ),
  ),
  /** Newest first, and cut; `eventCount` is the full count. */
  events: z.array(
    reveals(
      'object',
      z.object({
        type: z.string(),
        reason: z.string(),
        message: z.string(),
        count: z.number(),
        at: z.iso.datetime(),
        source: z.string().optional(),
      }),
    ),
  ),
  eventCount: z.number(),
  /** What could not be read, so that an empty list is not taken for silence. */
  gaps: z.array(z.object({ of: z.enum(['conditions', 'events']), message: reveals('object') })),
});
export type Signals = z.infer<typeof signalsSchema>;

/** Stands for an object's Events in a check of rights. For a cluster-scoped object, that is for all Events. */
export function eventsBeside({ namespace }: Ref): Ref {
  return { apiVersion: 'v1', kind: 'Event', namespace, name: '', uid: '' };
}
