import { z } from 'zod';
import { atSchema } from '@/lib/model/history/past';
import { detailSchema } from '@/lib/model/diagnosis/detail';
import { signalsSchema } from '@/lib/model/diagnosis/signals';
import { endpoint } from './endpoint';

export const objectEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/objects/{uid}',
  summary: 'Get the owners, finalizers, deletion and findings of one object',
  query: z.object({ at: atSchema }),
  response: detailSchema,
});

export const signalsEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/objects/{uid}/signals',
  summary: 'Fetch the status conditions and Events of one object',
  response: signalsSchema,
});
