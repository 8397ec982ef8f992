import type { BodyOf, Endpoint, ParamsOf, QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type { Caller, Viewer } from '@/lib/model/access/viewer';
import type { OpenCluster } from './open-cluster';
import type { Runtime } from './runtime';
import { sharedRuntime } from './shared-runtime';

// Next bundles this file with each route. All else is reached through the runtime, so import only types.

export interface Call<E extends Endpoint> {
  runtime: Runtime;
  request: Request;
  caller: Caller;
  params: ParamsOf<E>;
  query: QueryOf<E>;
  body: BodyOf<E>;
}

export interface ClusterCall<E extends Endpoint> extends Call<E> {
  cluster: OpenCluster;
  viewer: Viewer;
}

/** A `Response` is sent as it is. Throw a `Problem` to answer with an error. */
export type Handler<E extends Endpoint, Given = Call<E>> = (
  call: Given,
) => ResponseOf<E> | Response | Promise<ResponseOf<E> | Response>;

type Route = (request: Request) => Promise<Response>;

/** A route that is not about one cluster. It withholds nothing by itself: see `Runtime.viewerOf`. */
export function route<E extends Endpoint>(endpoint: E, handler: Handler<E>): Route {
  return (request) => sharedRuntime().answer(endpoint, request, handler);
}

/** A route under `/api/v1/clusters/{name}`. What the viewer may not see is withheld from its answer. */
export function clusterRoute<E extends Endpoint & { path: `/api/v1/clusters/{name}${string}` }>(
  endpoint: E,
  handler: Handler<E, ClusterCall<E>>,
): Route {
  return route(endpoint, async (call) => {
    const cluster = call.runtime.clusters.open((call.params as Record<'name', string>).name, call.caller);
    const viewer = await cluster.viewerFor(call.caller);
    await cluster.turns.take();
    const answer = await handler({ ...call, cluster, viewer });
    return answer instanceof Response ? answer : viewer.withhold(answer);
  });
}
