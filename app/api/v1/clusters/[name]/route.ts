import { clusterEndpoint } from '@/lib/model/api/clusters';
import { route } from '@/lib/server/route';

// Not a cluster route: it must answer also when the viewer's rights cannot be checked, to say so.
export const GET = route(clusterEndpoint, ({ runtime, params, caller }) =>
  runtime.clusters.item(params.name, caller),
);
