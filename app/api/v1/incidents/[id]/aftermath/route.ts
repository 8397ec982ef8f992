import { aftermathEndpoint } from '@/lib/model/api/incidents';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(aftermathEndpoint, (call) => call.runtime.records.incidentsFor(call).aftermath(call.params.id)),
);
