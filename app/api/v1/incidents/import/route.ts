import { importIncidentEndpoint } from '@/lib/model/api/incidents';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(importIncidentEndpoint, (call) => call.runtime.records.import(call)),
);
