import { headlinesEndpoint } from '@/lib/model/api/findings';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(headlinesEndpoint, ({ cluster, query, viewer }) => cluster.findings.headlines(query, viewer)),
);
