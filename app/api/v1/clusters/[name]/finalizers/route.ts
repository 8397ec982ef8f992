import { finalizersEndpoint } from '@/lib/model/api/views';
import { clusterRoute } from '@/lib/server/route';

export const GET = clusterRoute(finalizersEndpoint, ({ cluster, query, viewer }) =>
  cluster.views.finalizers(query.namespace, viewer),
);
