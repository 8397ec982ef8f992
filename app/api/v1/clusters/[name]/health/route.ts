import { healthEndpoint } from '@/lib/model/api/views';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(healthEndpoint, ({ cluster, query, viewer }) =>
    cluster.engine.informed(() => ({ items: cluster.views.health(query.namespace ?? [], viewer) })),
  ),
);
