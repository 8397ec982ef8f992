import { finalizersEndpoint } from '@/lib/model/api/views';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(finalizersEndpoint, ({ cluster, query, viewer }) =>
    cluster.views.finalizers(query.namespace, viewer),
  ),
);
