import { searchEndpoint } from '@/lib/model/api/views';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(searchEndpoint, ({ cluster, query, viewer }) => cluster.moments.search(query, viewer)),
);
