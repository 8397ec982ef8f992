import { auditEventsEndpoint } from '@/lib/model/api/history';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(auditEventsEndpoint, async (call) => ({
    kept: await call.runtime.takeAuditEvents(call.params.name, call),
  })),
);
