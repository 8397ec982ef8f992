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
        shortNames?: string[];
      }[];
    }[];
  }[];
}

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';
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

function resourcesIn({ items }: DiscoveryList): Resource[] {
  return items.flatMap(({ metadata: { name: group }, versions }) =>
    versions.flatMap(({ version, resources = [] }) =>
      resources.map(({ resource, responseKind: { kind }, scope, shortNames = [] }) => ({
        apiVersion: group ? `${group}/${version}` : version,
        kind,
        plural: resource,
        namespaced: scope === 'Namespaced',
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
