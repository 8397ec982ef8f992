import { incidentMarkdownEndpoint } from '@/lib/model/api/incidents';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

const headers = { 'content-type': 'text/markdown; charset=utf-8', 'cache-control': 'no-store' };

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(incidentMarkdownEndpoint, async (call) => {
    const markdown = await call.runtime.records.incidentsFor(call).markdown(call.params.id);
    return new Response(markdown, { headers });
  }),
);
