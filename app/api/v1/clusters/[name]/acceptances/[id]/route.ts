import { withdrawEndpoint } from '@/lib/model/api/acceptances';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(withdrawEndpoint, async ({ runtime, cluster, params, viewer }) =>
    cluster.acceptances.withdraw(params.id, {
      viewer,
      user: await runtime.records.nameOf(viewer, cluster.name),
    }),
  ),
);
