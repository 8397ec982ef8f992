import { overviewEndpoint } from '@/lib/model/api/views';
import { clusterRoute } from '@/lib/server/route';

export const GET = clusterRoute(overviewEndpoint, ({ cluster, query, viewer }) =>
  cluster.views.overview(query.namespace, viewer),
);
