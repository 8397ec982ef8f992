import { incidentMarkdownEndpoint } from '@/lib/model/api/incidents';
import { route } from '@/lib/server/route';

const headers = { 'content-type': 'text/markdown; charset=utf-8', 'cache-control': 'no-store' };

export const GET = route(incidentMarkdownEndpoint, async (call) => {
  const markdown = await call.runtime.records.incidentsFor(call).markdown(call.params.id);
  return new Response(markdown, { headers });
});
