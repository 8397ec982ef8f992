import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { endpoint } from './endpoint';

export const openApiEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/openapi.json',
  summary: 'Get this description of the API',
  response: reveals('nothing', z.looseObject({ openapi: z.string() })),
});
