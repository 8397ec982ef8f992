import { incidentFileEndpoint } from '@/lib/model/api/incidents';
import { route } from '@/lib/server/route';

export const GET = route(incidentFileEndpoint, (call) =>
  call.runtime.records.incidentsFor(call).file(call.params.id),
);
