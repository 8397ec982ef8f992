import { overviewEndpoint } from '@/lib/model/api/views';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(overviewEndpoint, ({ cluster, query, viewer }) =>
    cluster.views.overview(query.namespace, viewer),
  ),
);
