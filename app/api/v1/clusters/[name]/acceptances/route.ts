import { acceptEndpoint } from '@/lib/model/api/acceptances';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(acceptEndpoint, async ({ runtime, cluster, body, viewer }) =>
    cluster.acceptances.accept(body, { viewer, user: await runtime.records.nameOf(viewer, cluster.name) }),
  ),
);
