import type { Endpoint, ResponseOf } from '@/lib/model/api/endpoint';
import type { Viewer } from '@/lib/model/access/viewer';
import type { Call } from './http/call';
import { detailsOf, problemResponse } from './http/problems';
import type { OpenCluster } from './open-cluster';
import type { Runtime } from './runtime';
import { sharedRuntime } from './shared-runtime';

// Next bundles this file with each route. The engine is reached through the runtime, so import only its types.

/** Nobody receives it. It is nginx's status for a request that its client gave up. */
const CLIENT_CLOSED = 499;

type ServerCall<E extends Endpoint> = Call<E> & { runtime: Runtime };
type ClusterCall<E extends Endpoint> = ServerCall<E> & { cluster: OpenCluster; viewer: Viewer };

/** A `Response` is sent as it is. Throw a `Problem` to answer with an error. */
type Handler<E extends Endpoint, Given> = (
  call: Given,
) => ResponseOf<E> | Response | Promise<ResponseOf<E> | Response>;

export type RouteHandler = (request: Request, context: { params: Promise<object> }) => Promise<Response>;

export interface Route {
  method: Endpoint['method'];
  handle: RouteHandler;
}

function responseOf({ status }: Endpoint, answer: unknown): Response {
  if (answer instanceof Response) return answer;
  const init = { status, headers: { 'cache-control': 'no-store' } };
  return status === 204 ? new Response(null, init) : Response.json(answer, init);
}

/** A route that is not about one cluster. It redacts nothing by itself. */
export function route<E extends Endpoint>(endpoint: E, handler: Handler<E, ServerCall<E>>): Route {
  return {
    method: endpoint.method,
    async handle(request, { params }) {
      const runtime = sharedRuntime();
      try {
        const call = await runtime.parse(endpoint, request, await params);
        return responseOf(endpoint, await handler({ ...call, runtime }));
      } catch (error) {
        if (request.signal.aborted && error === request.signal.reason)
          return new Response(null, { status: CLIENT_CLOSED });
        return problemResponse(detailsOf(error, runtime.log));
      }
    },
  };
}

/** A route under `/api/v1/clusters/{name}`. Its answer is redacted for the viewer, as its schema says. */
export function clusterRoute<E extends Endpoint & { path: `/api/v1/clusters/{name}${string}` }>(
  endpoint: E,
  handler: Handler<E, ClusterCall<E>>,
): Route {
  return route(endpoint, async (call) => {
    const cluster = call.runtime.clusters.open((call.params as Record<'name', string>).name, call.caller);
    const viewer = await cluster.viewerFor(call.caller);
    await cluster.turns.take();
    const answer = await handler({ ...call, cluster, viewer });
    return answer instanceof Response ? answer : viewer.redact<E['response']>(endpoint.response, answer);
  });
}
