import { sessionEndpoint } from '@/lib/model/api/session';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(sessionEndpoint, ({ runtime, caller, request }) => runtime.session(caller, request)),
);
