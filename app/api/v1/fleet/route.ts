import { fleetEndpoint } from '@/lib/model/api/fleet';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(fleetEndpoint, ({ runtime, caller }) => runtime.fleet.list(caller)),
);
