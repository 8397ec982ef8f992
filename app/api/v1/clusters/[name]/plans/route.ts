import { planEndpoint } from '@/lib/model/api/actions';
import { clusterRoute } from '@/lib/server/route';

export const POST = clusterRoute(planEndpoint, ({ cluster, viewer, body }) =>
  cluster.actions.plan(body.action, viewer),
);
