import { auditEndpoint } from '@/lib/model/api/audit';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(auditEndpoint, (call) => call.runtime.records.incidentsFor(call).audit(call.query)),
);
