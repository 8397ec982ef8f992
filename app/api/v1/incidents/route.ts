import { incidentsEndpoint, shareIncidentEndpoint } from '@/lib/model/api/incidents';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(incidentsEndpoint, (call) => call.runtime.records.incidentsFor(call).list(call.query)),
  route(shareIncidentEndpoint, (call) => call.runtime.records.incidentsFor(call).share(call.body)),
);
