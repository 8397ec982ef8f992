import { actionEndpoint, RESULT_LINES } from '@/lib/model/api/actions';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(actionEndpoint, async ({ cluster, viewer, body, request }) =>
    request.headers.get('accept')?.includes(RESULT_LINES)
      ? cluster.actions.stream(body, viewer, request.signal)
      : { results: await cluster.actions.perform(body, viewer) },
  ),
);
