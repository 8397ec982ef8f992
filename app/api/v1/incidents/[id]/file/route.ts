import { incidentFileEndpoint } from '@/lib/model/api/incidents';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(incidentFileEndpoint, (call) => call.runtime.records.incidentsFor(call).file(call.params.id)),
);
