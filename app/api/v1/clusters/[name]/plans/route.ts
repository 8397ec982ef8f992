import { planEndpoint } from '@/lib/model/api/actions';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(planEndpoint, ({ cluster, viewer, body, request }) =>
    cluster.actions.plan(body.action, viewer, request.signal),
  ),
);
