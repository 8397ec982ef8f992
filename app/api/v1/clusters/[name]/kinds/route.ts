import { kindsEndpoint } from '@/lib/model/api/summaries';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(kindsEndpoint, ({ cluster, query, viewer }) =>
    cluster.summaries.kinds(query.namespace, viewer),
  ),
);
