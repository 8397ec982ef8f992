import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { findingSchema, findingTypeSchema, severitySchema } from '@/lib/model/diagnosis/finding';
import { headlineSchema } from '@/lib/model/diagnosis/headline';
import { endpoint } from './endpoint';

export const findingsEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/findings',
  summary: 'List findings, worst first',
  query: z.object({
    type: z.array(findingTypeSchema).optional(),
    severity: z.array(severitySchema).optional(),
    namespace: z.array(z.string()).optional().describe('Findings with an affected object in one of these'),
    uid: z.string().optional().describe('Findings that affect this object'),
    accepted: z.boolean().default(false).describe('Also those that are accepted'),
    only: z.enum(['new', 'accepted']).optional(),
    limit: z.number().int().min(1).max(1000).default(200),
    cursor: z.string().optional().describe('The `next` of the page before'),
  }),
  response: z.object({
    items: z.array(findingSchema),
    /** How many match the filters, on all pages. */
    total: z.number(),
    /** How many there would be with `only`. */
    newCount: z.number(),
    acceptedCount: z.number(),
    next: reveals('uids').optional(),
    /** False while the cluster is still being read, when a short list proves nothing. */
    ready: z.boolean(),
  }),
});

/** `revision` changes with any part of the finding, also one that a headline leaves out. */
const revisedHeadlineSchema = headlineSchema.extend({ revision: reveals('nothing') });
export type RevisedHeadline = z.infer<typeof revisedHeadlineSchema>;

export const headlinesEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/findings/headlines',
  summary: 'List findings without their objects and evidence, or only those that have changed',
  query: findingsEndpoint.query.extend({
    since: z.string().max(40).optional().describe('The `revision` of an earlier answer'),
  }),
  response: findingsEndpoint.response.extend({
    /** Those that the earlier answer did not have. All of them if this server does not know that answer. */
    items: z.array(revisedHeadlineSchema),
    /** The whole list, each as its place in the earlier one, or as -1 for the next of `items`. */
    places: z.array(z.number()),
    revision: reveals('nothing'),
  }),
});
