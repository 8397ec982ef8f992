import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { acceptanceSchema, MAX_REASON_LENGTH, untilSchema } from '@/lib/model/diagnosis/acceptance';
import { endpoint } from './endpoint';

export const acceptEndpoint = endpoint({
  method: 'POST',
  path: '/api/v1/clusters/{name}/acceptances',
  summary: 'Put a finding aside until it expires or gets worse',
  body: z.object({
    findingId: z.string().min(1).max(128),
    reason: z.string().trim().min(1, 'Say why it is accepted').max(MAX_REASON_LENGTH),
    until: untilSchema.optional(),
  }),
  response: acceptanceSchema.extend({ findingId: reveals('uids') }),
  status: 201,
});

export const withdrawEndpoint = endpoint({
  method: 'DELETE',
  path: '/api/v1/clusters/{name}/acceptances/{id}',
  summary: 'Withdraw an acceptance, so that its finding comes back',
  response: acceptanceSchema.pick({ id: true }),
});
