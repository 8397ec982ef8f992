import { controllerEndpoint } from '@/lib/model/api/summaries';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(controllerEndpoint, ({ cluster, query, viewer }) =>
    cluster.summaries.controller(query, viewer),
  ),
);
