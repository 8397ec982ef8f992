import { runbookEndpoint } from '@/lib/model/api/runbooks';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(runbookEndpoint, ({ cluster, viewer, body, request }) =>
    cluster.runbooks.plan(body.goal, viewer, request.signal),
  ),
);
