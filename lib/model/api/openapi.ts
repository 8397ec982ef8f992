import { z } from 'zod';
import { endpoint } from './endpoint';

export const openApiEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/openapi.json',
  summary: 'Get this description of the API',
  response: z.looseObject({ openapi: z.string() }),
});
