import { sessionEndpoint } from '@/lib/model/api/session';
import { route } from '@/lib/server/route';

export const GET = route(sessionEndpoint, ({ runtime, caller, request }) => runtime.session(caller, request));
