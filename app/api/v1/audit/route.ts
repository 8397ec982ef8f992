import { auditEndpoint } from '@/lib/model/api/audit';
import { route } from '@/lib/server/route';

export const GET = route(auditEndpoint, (call) => call.runtime.records.incidentsFor(call).audit(call.query));
