import { controllersEndpoint } from '@/lib/model/api/summaries';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(controllersEndpoint, ({ cluster, query, viewer }) =>
    cluster.summaries.controllers(query.namespace, viewer),
  ),
);
