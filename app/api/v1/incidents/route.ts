import { incidentsEndpoint, shareIncidentEndpoint } from '@/lib/model/api/incidents';
import { route } from '@/lib/server/route';

export const GET = route(incidentsEndpoint, (call) =>
  call.runtime.records.incidentsFor(call).list(call.query),
);

export const POST = route(shareIncidentEndpoint, (call) =>
  call.runtime.records.incidentsFor(call).share(call.body),
);
