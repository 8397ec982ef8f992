import { objectsEndpoint } from '@/lib/model/api/views';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(objectsEndpoint, ({ cluster, query, viewer }) => cluster.views.objects(query, viewer)),
);
