import { objectHistoryEndpoint } from '@/lib/model/api/history';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(objectHistoryEndpoint, ({ cluster, params, viewer }) =>
    cluster.history.of(params.uid, viewer),
  ),
);
