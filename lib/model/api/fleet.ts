import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { findingSchema } from '@/lib/model/diagnosis/finding';
import { clusterItemSchema } from './clusters';
import { endpoint } from './endpoint';

export const fleetItemSchema = clusterItemSchema
  .pick({ name: true, mode: true, connection: true, ready: true, restricted: true })
  .extend({
    /** The address of the Ownerscope that watches it, unless that is this one. */
    url: reveals('nothing').optional(),
    /** Of the findings that are not accepted. They say nothing unless it is `ready`. */
    counts: clusterItemSchema.shape.findingCounts,
    newCount: z.number(),
    acceptedCount: z.number(),
    /** How many kinds cannot be read in full. */
    gapCount: z.number(),
    /** With only its first object and no causes. */
    worst: findingSchema.omit({ causes: true }).optional(),
    /** When the row was made. */
    seenAt: z.iso.datetime(),
    /** Its Ownerscope has stopped reporting, so the row is out of date. */
    silent: z.literal(true).optional(),
  });
export type FleetItem = z.infer<typeof fleetItemSchema>;

export const fleetEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/fleet',
  summary: 'List the clusters that this server watches and, for admins, those of others on its database',
  response: z.object({
    items: z.array(fleetItemSchema),
    /** Why rows are missing. */
    gap: reveals('nothing').optional(),
  }),
});
