import { timelineEndpoint } from '@/lib/model/api/history';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(timelineEndpoint, ({ cluster, query, viewer }) => cluster.history.timeline(query, viewer)),
);
