import { objectEndpoint } from '@/lib/model/api/objects';
import { clusterRoute } from '@/lib/server/route';

export const GET = clusterRoute(objectEndpoint, ({ cluster, params, viewer }) =>
  cluster.reads.detail(params.uid, viewer),
);
