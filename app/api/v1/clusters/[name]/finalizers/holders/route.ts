import { holdersEndpoint } from '@/lib/model/api/views';
import { clusterRoute } from '@/lib/server/route';

export const GET = clusterRoute(holdersEndpoint, ({ cluster, query, viewer }) =>
  cluster.views.holders(query, viewer),
);
