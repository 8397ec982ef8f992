import { objectEndpoint } from '@/lib/model/api/objects';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(objectEndpoint, ({ cluster, params, viewer }) =>
    cluster.engine.informed(() => cluster.reads.detail(params.uid, viewer)),
  ),
);
