import { signalsEndpoint } from '@/lib/model/api/objects';
import { clusterRoute } from '@/lib/server/route';

export const GET = clusterRoute(signalsEndpoint, ({ cluster, params, viewer }) =>
  cluster.reads.signals(params.uid, viewer),
);
