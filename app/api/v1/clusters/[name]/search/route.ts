import { searchEndpoint } from '@/lib/model/api/views';
import { clusterRoute } from '@/lib/server/route';

export const GET = clusterRoute(searchEndpoint, ({ cluster, query, viewer }) =>
  cluster.views.search(query, viewer),
);
