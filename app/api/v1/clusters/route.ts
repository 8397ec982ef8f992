import { clustersEndpoint } from '@/lib/model/api/clusters';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  route(clustersEndpoint, ({ runtime, caller }) => runtime.clusters.list(caller)),
);
