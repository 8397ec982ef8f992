import { holdersEndpoint } from '@/lib/model/api/views';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(holdersEndpoint, ({ cluster, query, viewer }) => cluster.views.holders(query, viewer)),
);
