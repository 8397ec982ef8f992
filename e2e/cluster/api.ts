import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';
import { until } from '../support/until';
import type { KubeObject } from './objects';

export interface RequestOptions {
  body?: unknown;
  query?: Record<string, string | undefined>;
  headers?: Record<string, string>;
}

interface Resource {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  verbs: string[];
  /** What kubectl would take for it, in lower case. */
  names: string[];
}

interface DiscoveryList {
  items: {
    metadata: { name?: string };
    versions: {
      version: string;
      resources?: {
        resource: string;
        responseKind: { kind: string };
        scope: string;
        verbs: string[];
        shortNames?: string[];
      }[];
    }[];
  }[];
}

/** Kubernetes 1.29 has only the beta. */
const AGGREGATED = ['v2', 'v2beta1']
  .map((version) => `application/json;g=apidiscovery.k8s.io;v=${version};as=APIGroupDiscoveryList`)
  .join();
/** How long a kind that has just been defined may take to show in discovery. */
const DISCOVERY_DEADLINE = 30_000;

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function unlessGone(error: unknown): undefined {
  if (error instanceof ApiError && error.status === 404) return undefined;
  throw error;
}

function resourcesIn({ items }: DiscoveryList): Resource[] {
  return items.flatMap(({ metadata: { name: group }, versions }) =>
    versions.flatMap(({ version, resources = [] }) =>
      resources.map(({ resource, responseKind: { kind }, scope, verbs, shortNames = [] }) => ({
        apiVersion: group ? `${group}/${version}` : version,
        kind,
        plural: resource,
        namespaced: scope === 'Namespaced',
        verbs,
        names: [resource, kind.toLowerCase(), ...shortNames].flatMap((name) => [name, `${name}.${group}`]),
      })),
    ),
  );
}

/** A small client for staging. It shares no code with the product's, so that each checks the other. */
export class Api {
  private readonly agent: Agent;
  private resources: Resource[] = [];

  constructor(
    readonly url: string,
    ca: string,
    private readonly token: string,
  ) {
    this.agent = new Agent({ ca, keepAlive: true, maxSockets: 16 });
  }

  /** Resolves to the parsed answer, or to its text if that is not JSON. Rejects with an `ApiError` from 400 up. */
  request<Answer = KubeObject>(method: string, path: string, options: RequestOptions = {}): Promise<Answer> {
    const url = new URL(path, this.url);
    for (const [key, value] of Object.entries(options.query ?? {}))
      if (value) url.searchParams.set(key, value);
    const body = options.body === undefined ? '' : JSON.stringify(options.body);
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': 'application/json',
      'content-length': Buffer.byteLength(body),
      // The field manager of whatever names none: staging plays an operator at a terminal.
      'user-agent': 'kubectl',
      ...options.headers,
    };
    return new Promise((resolve, reject) => {
      const sent = request(url, { method, headers, agent: this.agent }, (response) => {
        text(response)
          .then((said) => {
            const answer = response.headers['content-type']?.includes('json') ? JSON.parse(said) : said;
            if (response.statusCode! < 400) return answer;
            throw new ApiError(response.statusCode!, `${method} ${path}: ${answer.message ?? said}`);
          })
          .then(resolve, reject);
      });
      sent.on('error', reject).end(body);
    });
  }

  /** By a name that kubectl would take (`deploy`, `hosts.example.com`), or by an exact version and kind. */
  async resource(type: string | { apiVersion: string; kind: string }): Promise<Resource> {
    const find = () =>
      this.resources.find((resource) =>
        typeof type === 'string'
          ? resource.names.includes(type.toLowerCase())
          : resource.apiVersion === type.apiVersion && resource.kind === type.kind,
      );
    const what = `the kind ${typeof type === 'string' ? type : type.kind} to be served`;
    return find() ?? until(what, () => this.discover().then(find), DISCOVERY_DEADLINE);
  }

  /** Every object that can be deleted, but for Events, which come and go by themselves. */
  async everything(): Promise<KubeObject[]> {
    await this.discover();
    const served = this.resources.filter(({ kind, verbs }) => kind !== 'Event' && verbs.includes('delete'));
    // Only each kind's preferred version, which comes first and needs no conversion webhook.
    const kinds = [...Map.groupBy(served, ({ names }) => names[1]).values()].map(([first]) => first!);
    const lists = kinds.map(async ({ apiVersion, kind, plural }) => {
      const path = `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/${plural}`;
      const list = await this.request<{ items: KubeObject[] }>('GET', path).catch(unlessGone);
      return list?.items.map((item) => ({ ...item, apiVersion, kind })) ?? [];
    });
    return (await Promise.all(lists)).flat();
  }

  async discover(): Promise<void> {
    const lists = await Promise.all(
      ['/api', '/apis'].map((path) =>
        this.request<DiscoveryList>('GET', path, { headers: { accept: AGGREGATED } }),
      ),
    );
    this.resources = lists.flatMap(resourcesIn);
  }

  /** Drops the connections, as is needed once the server has gone. Later requests open new ones. */
  disconnect(): void {
    this.agent.destroy();
  }
}
