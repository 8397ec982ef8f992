import { savedManifestsEndpoint } from '@/lib/model/api/manifests';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

const headers = { 'content-type': 'application/yaml; charset=utf-8', 'cache-control': 'no-store' };

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(
    savedManifestsEndpoint,
    async ({ runtime, caller, query }) =>
      new Response(await runtime.records.manifestFile(caller, query), { headers }),
  ),
);
