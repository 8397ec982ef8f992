import { z } from 'zod';
import { clusterItemSchema } from './clusters';
import { endpoint } from './endpoint';

export const MAX_UPLOAD_BYTES = 128 * 2 ** 20;

export const uploadDumpEndpoint = endpoint({
  method: 'POST',
  path: '/api/v1/dumps',
  summary: 'Open a dump as one more cluster, which lasts until the server stops or newer uploads displace it',
  query: z.object({
    filename: z.string().min(1).max(255).default('dump').describe('For its name, and for error messages'),
    whole: z.boolean().default(false).describe('It holds the whole cluster, so what it lacks does not exist'),
  }),
  accepts: 'application/octet-stream',
  maxBodyBytes: MAX_UPLOAD_BYTES,
  status: 201,
  response: clusterItemSchema,
});

export const declareDumpEndpoint = endpoint({
  method: 'PATCH',
  path: '/api/v1/clusters/{name}/dump',
  summary: 'Declare that a dump holds the whole cluster, or take that back. Either resets its rehearsal',
  body: z.object({ whole: z.boolean() }),
  response: clusterItemSchema,
});
