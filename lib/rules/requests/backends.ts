import { type Context, memoized } from '@/lib/graph/context';
import { factsOf, type ServiceName } from '@/lib/model/objects/facts';
import { ENDPOINT_SLICE, SERVICE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import { code, say, type Sentence } from '@/lib/model/text/sentence';

export type Backend = 'missing' | 'no-endpoints' | 'ready' | 'unknown';

export function slicesOf({ graph }: Context, { namespace, name }: ObjectRecord): ObjectRecord[] {
  return graph
    .ofKind(ENDPOINT_SLICE, namespace)
    .filter(({ labels }) => labels['kubernetes.io/service-name'] === name);
}

const backendByName = memoized((context, key): Backend => {
  const { graph } = context;
  const [namespace = '', name = ''] = key.split('/');
  const service = graph.named(SERVICE, namespace, name);
  if (!service) return graph.isLive(SERVICE, namespace) ? 'missing' : 'unknown';
  if (factsOf(service, 'service')?.external === true || !graph.isLive(ENDPOINT_SLICE, namespace))
    return 'unknown';
  const ready = slicesOf(context, service).map((slice) => {
    const facts =
      slice.facts ?? graph.facts({ type: 'facts', groupKind: ENDPOINT_SLICE, namespace })?.get(slice.uid);
    return factsOf({ facts }, 'endpoint-slice')?.readyEndpoints;
  });
  if (ready.some(Boolean)) return 'ready';
  return ready.includes(undefined) ? 'unknown' : 'no-endpoints';
});

/** Whether anything can answer behind a Service. One that is reached by URL is `unknown`. */
export function backendOf(context: Context, service: ServiceName | undefined): Backend {
  return service ? backendByName(context, `${service.namespace}/${service.name}`) : 'unknown';
}

export function isDead(backend: Backend): boolean {
  return backend === 'missing' || backend === 'no-endpoints';
}

/** Why a backend does not answer. `source` is the object that names the Service. */
export function describeBackend(backend: Backend, service: ServiceName | undefined, source: Ref): Sentence {
  if (!service || !isDead(backend)) return say`it does not answer`;
  const name = code(`${service.namespace}/${service.name}`, source);
  return backend === 'missing'
    ? say`its Service ${name} is gone`
    : say`its Service ${name} has no ready endpoint`;
}
