import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { auditEntrySchema, auditFilterSchema } from '@/lib/model/actions/audit';
import { endpoint } from './endpoint';

export const auditEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/audit',
  summary: 'List the writes that Ownerscope has sent, newest first',
  query: auditFilterSchema.extend({
    limit: z.number().int().min(1).max(1000).default(100),
    cursor: z.string().max(200).optional().describe('The `next` of the page before'),
  }),
  response: z.object({ items: z.array(auditEntrySchema), next: reveals('nothing').optional() }),
});
