import { RESULT_LINES } from '@/lib/model/api/actions';
import { runEndpoint } from '@/lib/model/api/runbooks';
import { methods } from '@/lib/server/methods';
import { clusterRoute } from '@/lib/server/route';

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods(
  clusterRoute(runEndpoint, ({ cluster: { runbooks }, viewer, body, request: { headers, signal } }) =>
    headers.get('accept')?.includes(RESULT_LINES)
      ? runbooks.stream(body, viewer, signal)
      : runbooks.run(body, viewer, signal),
  ),
);
