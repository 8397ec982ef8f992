import { objectEndpoint } from '@/lib/model/api/objects';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(objectEndpoint, ({ cluster, params, query, viewer }) =>
    cluster.moments.detail(params.uid, query.at, viewer),
  ),
);
