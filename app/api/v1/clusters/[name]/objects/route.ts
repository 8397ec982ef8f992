import { objectsEndpoint } from '@/lib/model/api/views';
import { clusterRoute } from '@/lib/server/route';

export const GET = clusterRoute(objectsEndpoint, ({ cluster, query, viewer }) =>
  cluster.views.objects(query, viewer),
);
