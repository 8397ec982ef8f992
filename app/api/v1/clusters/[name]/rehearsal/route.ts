import { rehearsalEndpoint, resetRehearsalEndpoint } from '@/lib/model/api/actions';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(rehearsalEndpoint, ({ cluster }) => ({ steps: cluster.actions.rehearsed() })),
  clusterRoute(resetRehearsalEndpoint, ({ cluster }) => {
    cluster.actions.resetRehearsal();
    return { steps: [] };
  }),
);
