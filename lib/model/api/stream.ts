import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { graphQuerySchema } from '@/lib/model/diagnosis/neighbourhood';
import { clusterItemSchema } from './clusters';
import { endpoint } from './endpoint';

/** Changes whenever its subject does. */
const changedSchema = z.object({ revision: reveals('nothing') });

/** The data of each event, by its name. A new stream starts with one of each; a resumed one, with what it missed. */
export const streamEventsSchema = z.object({
  status: clusterItemSchema,
  /** The findings changed: fetch them again. */
  findings: changedSchema,
  /** The selected object's detail or neighbourhood changed: fetch them again. */
  focus: changedSchema,
  /** Anything changed; at most one a second. */
  objects: changedSchema,
});
export type StreamEvents = z.infer<typeof streamEventsSchema>;

/** `status` is sent at least this often, so a longer silence means that the connection is dead. */
export const HEARTBEAT_MS = 15_000;

export const streamEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/events',
  summary: 'Follow changes as Server-Sent Events',
  query: graphQuerySchema
    .omit({ at: true })
    .partial()
    .extend({
      lastEventId: z.string().optional().describe('For a client that cannot set the Last-Event-ID header'),
    }),
  response: streamEventsSchema,
  produces: 'text/event-stream',
});
