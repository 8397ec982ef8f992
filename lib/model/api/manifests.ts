import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { endpoint } from './endpoint';

export const manifestEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/clusters/{name}/objects/{uid}/manifest',
  summary: 'Get an object’s manifest: fetched now, or as saved before Ownerscope let it go',
  response: z.object({
    // The handler has checked the right to `get` it, which covers all of it.
    manifest: reveals('nothing', z.record(z.string(), z.unknown())),
    savedAt: z.iso.datetime().optional(),
  }),
});

export const savedManifestsEndpoint = endpoint({
  method: 'GET',
  path: '/api/v1/audit/manifests',
  summary: 'Download the manifests that one action or run saved, as one YAML file',
  query: z.object({
    batch: z.string().min(1).max(512),
    uid: z.string().min(1).max(512).optional(),
    form: z.enum(['saved', 'apply']).default('saved').describe('`apply` is safe to give to `kubectl apply`'),
  }),
  response: reveals('nothing'),
  produces: 'application/yaml',
});
