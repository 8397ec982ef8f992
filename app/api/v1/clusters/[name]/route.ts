import { clusterEndpoint } from '@/lib/model/api/clusters';
import { methods } from '@/lib/server/methods';
import { route } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  // Not a cluster route: it must answer also when the viewer's rights cannot be checked, to say so.
  route(clusterEndpoint, ({ runtime, params, caller }) => runtime.clusters.item(params.name, caller)),
);
