import { graphEndpoint } from '@/lib/model/api/views';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(graphEndpoint, ({ cluster, query, viewer }) => {
    // It tells an object that is gone from one that has not been read yet.
    cluster.reads.object(query.uid, viewer);
    return cluster.views.graph(query, viewer);
  }),
);
