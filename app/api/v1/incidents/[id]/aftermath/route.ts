import { aftermathEndpoint } from '@/lib/model/api/incidents';
import { route } from '@/lib/server/route';

export const GET = route(aftermathEndpoint, (call) =>
  call.runtime.records.incidentsFor(call).aftermath(call.params.id),
);
