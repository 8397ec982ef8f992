import { deleteIncidentEndpoint, editIncidentEndpoint, incidentEndpoint } from '@/lib/model/api/incidents';
import { route } from '@/lib/server/route';

export const GET = route(incidentEndpoint, (call) =>
  call.runtime.records.incidentsFor(call).get(call.params.id),
);

export const PATCH = route(editIncidentEndpoint, (call) =>
  call.runtime.records.incidentsFor(call).edit(call.params.id, call.body),
);

export const DELETE = route(deleteIncidentEndpoint, (call) =>
  call.runtime.records.incidentsFor(call).remove(call.params.id),
);
