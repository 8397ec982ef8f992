import { importIncidentEndpoint } from '@/lib/model/api/incidents';
import { route } from '@/lib/server/route';

export const POST = route(importIncidentEndpoint, (call) => call.runtime.records.import(call));
