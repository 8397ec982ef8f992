import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { cascadeSchema, objectHistorySchema, timelineSchema } from '@/lib/model/history/cascade';
import { endpoint } from './endpoint';

const namespace = z.string().max(253).optional().describe('Only what was in this namespace');

export const deletionsEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/deletions',
  summary: 'List what has been deleted, as cascades, newest first',
  query: z.object({
    q: z.string().max(600).optional().describe('Words of a name, kind or namespace; or a UID'),
    namespace,
    routine: z
      .boolean()
      .optional()
      .describe('Routine churn alone, or none of it. By default it is listed only if `q` finds nothing else'),
    before: z.iso.datetime({ offset: true }).optional(),
    limit: z.number().int().min(1).max(200).default(25),
    cursor: z.string().max(200).optional().describe('The `next` of the page before'),
  }),
  response: z.object({ items: z.array(cascadeSchema), next: reveals('nothing').optional() }),
});

export const objectHistoryEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/objects/{uid}/history',
  summary: 'Get the cascade that an object went in, and the other objects that had its name',
  response: objectHistorySchema,
});

export const timelineEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/timeline',
  summary: 'Count deletions over time, and list the stretches when nothing was watching',
  query: z.object({
    namespace,
    hours: z
      .number()
      .int()
      .min(1)
      .max(24 * 366)
      .optional()
      .describe('How far back to count. The default is 24, or 1 while the history is younger than that'),
  }),
  response: timelineSchema,
});

export const auditEventsEndpoint = endpoint({
  method: 'POST',
  path: '/api/v1/clusters/{name}/audit-events',
  summary: 'Take an EventList from the API server’s audit webhook, with --audit-token as the bearer token',
  accepts: 'application/json',
  maxBodyBytes: 32 * 2 ** 20,
  response: z.object({ kept: z.number() }),
});

export const HISTORY_ENDPOINTS = [
  deletionsEndpoint,
  objectHistoryEndpoint,
  timelineEndpoint,
  auditEventsEndpoint,
];
