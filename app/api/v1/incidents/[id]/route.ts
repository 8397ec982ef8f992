import { deleteIncidentEndpoint, editIncidentEndpoint, incidentEndpoint } from '@/lib/model/api/incidents';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(incidentEndpoint, (call) => call.runtime.records.incidentsFor(call).get(call.params.id)),
  route(editIncidentEndpoint, (call) =>
    call.runtime.records.incidentsFor(call).edit(call.params.id, call.body),
  ),
  route(deleteIncidentEndpoint, (call) => call.runtime.records.incidentsFor(call).remove(call.params.id)),
);
