import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { coverageSchema } from '@/lib/model/source/coverage';
import { findingTypeSchema, severitySchema } from '@/lib/model/diagnosis/finding';
import { connectionSchema } from '@/lib/model/source/connection';
import { dumpReportSchema } from '@/lib/model/source/dump-report';
import { endpoint } from './endpoint';

/** Counts are of what the viewer may see. */
export const clusterItemSchema = z.object({
  name: reveals('nothing'),
  mode: z.enum(['live', 'dump', 'sample']),
  /** False for a context that nobody has opened yet. Any request for it starts the watch. */
  watched: z.boolean(),
  connection: connectionSchema,
  /** Every kind has been live or a known gap, and diagnosed. Never so for a cluster that was never reached. */
  ready: z.boolean(),
  readOnly: z.boolean(),
  /** The cluster's own clock: the API server's, or the moment of the dump. */
  now: z.iso.datetime(),
  objectCount: z.number(),
  coverage: coverageSchema,
  findingCounts: z.record(severitySchema, z.number()),
  findingCountsByType: z.record(findingTypeSchema, z.number()),
  /** The viewer's rights hide part of the cluster. */
  restricted: z.boolean(),
  /** Its deletions are recorded, so it can be seen as it was. */
  hasHistory: z.boolean().optional(),
  dump: dumpReportSchema.optional(),
});
export type ClusterItem = z.infer<typeof clusterItemSchema>;

export const clustersEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters',
  summary: 'List the clusters, the one to open first',
  response: z.object({
    items: z.array(clusterItemSchema),
    /** Why there is no live cluster to list, and what to do about it. */
    setup: connectionSchema.optional(),
  }),
});

export const clusterEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}',
  summary: 'Get one cluster, and watch it if it is not watched yet',
  response: clusterItemSchema,
});
