import { rehearsalEndpoint, resetRehearsalEndpoint } from '@/lib/model/api/actions';
import { clusterRoute } from '@/lib/server/route';

export const GET = clusterRoute(rehearsalEndpoint, ({ cluster }) => ({ steps: cluster.actions.rehearsed() }));

export const DELETE = clusterRoute(resetRehearsalEndpoint, ({ cluster }) => {
  cluster.actions.resetRehearsal();
  return { steps: [] };
});
