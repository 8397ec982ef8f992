import type { Action } from '@/lib/model/actions/action';
import { actionEndpoint, planEndpoint } from '@/lib/model/api/actions';
import {
  type BodyInput,
  type Endpoint,
  type QueryInput,
  type ResponseOf,
  urlOf,
} from '@/lib/model/api/endpoint';
import { findingsEndpoint } from '@/lib/model/api/findings';
import { aftermathEndpoint, shareIncidentEndpoint } from '@/lib/model/api/incidents';
import { objectEndpoint } from '@/lib/model/api/objects';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { ControlPlane } from '../cluster/control-plane';
import type { KubeObject } from '../cluster/objects';
import type { Server } from '../support/product';
import { until } from '../support/until';

interface Input<E extends Endpoint> {
  id?: string;
  uid?: string;
  query?: QueryInput<E>;
  body?: BodyInput<E> | string;
}

/** One user of a server's API. Every JSON answer is checked against its endpoint's schema. */
export class Client {
  constructor(
    private readonly server: Server,
    private readonly cluster: Pick<ControlPlane, 'context'>,
    private readonly headers: Record<string, string> = {},
  ) {}

  send<E extends Endpoint>(endpoint: E, { id, uid, query, body }: Input<E> = {}): Promise<Response> {
    return fetch(this.server.url + urlOf(endpoint, { name: this.cluster.context, id, uid } as never, query), {
      method: endpoint.method,
      headers: { 'content-type': 'application/json', ...this.headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  }

  /** Rejects with the status and the body of an error. */
  async call<E extends Endpoint>(endpoint: E, input?: Input<E>): Promise<ResponseOf<E>> {
    const response = await this.send(endpoint, input);
    const text = await response.text();
    if (!response.ok) throw new Error(`${response.status} ${text}`);
    return endpoint.response.parse(endpoint.produces ? text : JSON.parse(text)) as ResponseOf<E>;
  }

  sees(
    { metadata: { name, uid } }: KubeObject,
    isSo: (detail: Detail) => unknown = () => true,
  ): Promise<true> {
    return until(`the server to see ${name}`, async () =>
      Boolean(isSo(await this.call(objectEndpoint, { uid }))),
    );
  }

  async share(object: KubeObject, title?: string): Promise<string> {
    const body = { cluster: this.cluster.context, uid: object.metadata.uid, title };
    return (await this.call(shareIncidentEndpoint, { body })).id;
  }

  async stateOf(id: string): Promise<string> {
    return (await this.call(aftermathEndpoint, { id })).state;
  }

  /** The names of the objects in a namespace that have lost their owners. */
  async lossesIn(namespace: string): Promise<string[]> {
    const { items } = await this.call(findingsEndpoint, {
      query: { type: ['ownership-lost'], namespace: [namespace] },
    });
    return items.flatMap(({ objects }) => objects.map(({ name }) => name)).sort();
  }

  async perform(action: Action) {
    const { digest, phrase } = await this.call(planEndpoint, { body: { action } });
    return (await this.call(actionEndpoint, { body: { action, digest, phrase } })).results;
  }

  async removeFinalizer({ metadata: { uid, finalizers = [] } }: KubeObject) {
    return (await this.perform({ type: 'remove-finalizer', uids: [uid], finalizer: finalizers[0]! }))[0]!;
  }
}
