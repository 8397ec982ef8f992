import { signalsEndpoint } from '@/lib/model/api/objects';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(signalsEndpoint, ({ cluster, params, viewer }) => cluster.reads.signals(params.uid, viewer)),
);
