import { detailSchema } from '../detail';
import { endpoint } from './endpoint';

export const objectEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/objects/{uid}',
  summary: 'Get the owners, finalizers, deletion and findings of one object',
  response: detailSchema,
});
