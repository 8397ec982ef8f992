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
  }),
  accepts: 'application/octet-stream',
  maxBodyBytes: MAX_UPLOAD_BYTES,
  status: 201,
  response: clusterItemSchema,
});
