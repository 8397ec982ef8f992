import { addAbortListener } from 'node:events';
import type { OutgoingHttpHeaders } from 'node:http';
import { isProblem, messageOf } from '@/lib/model/errors/problem';
import type { Identity } from '@/lib/model/access/viewer';
import { isLoopback } from './addresses';
import { type Credential, Credentials, type RestConfig } from './credentials';
import { NoAnswer, Refusal } from './errors';
import { impersonationOf } from './impersonation';
import { parseJson } from './json';
import type { Kubeconfig } from './kubeconfig';
import { holdsValues } from './paths';
import { decodeMetadataList, PROTOBUF } from './protobuf';
import { ServerClock } from './server-clock';
import { type Answer, dropIdleSockets, readBody, send } from './transport';
import { inPageSlot, pageTurns } from './page-turns';

/** Past the 30 s that an admission webhook may take, so that the server can say which one is dead. */
const DEFAULT_TIMEOUT = 40_000;
const MAX_RETRY_AFTER = 120_000;
const LARGE_BODY = 100_000;
/** A server on loopback that never answers this fast, in milliseconds, is at the far end of a tunnel. */
const NEAR = 15;
/** Also the field manager of our writes. */
export const USER_AGENT = 'ownerscope';

export interface KubeRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Record<string, string | undefined>;
  /** Sent as JSON. A DELETE that has a body ignores its query, so `dryRun` must be in the body. */
  body?: unknown;
  contentType?: string;
  /** `true` for one object or a watch, `'list'` for a list. Secrets and ConfigMaps never come whole. */
  metadataOnly?: boolean | 'list';
  /** It is a page of a list. One of metadata may then come as protobuf, of which only what a record needs is decoded. */
  forRecords?: boolean;
  accept?: string;
  /** Impersonates this user, in place of any that the kubeconfig names. */
  as?: Identity;
  signal?: AbortSignal;
  /** The longest silence, in milliseconds. */
  timeout?: number;
}

export interface KubeResponse {
  status: number;
  /** Parsed JSON, or the text of an answer that is not JSON. */
  body: unknown;
  warnings: string[];
  /** From Retry-After, in milliseconds. */
  retryAfter?: number;
}

function acceptFor({ path, metadataOnly, forRecords, accept }: KubeRequest): string {
  const as = `as=PartialObjectMetadata${metadataOnly === 'list' ? 'List' : ''};g=meta.k8s.io;v=v1`;
  // A refusal still comes as JSON, since a Status cannot be given as metadata.
  const metadata = `${forRecords && metadataOnly === 'list' ? `${PROTOBUF};${as},` : ''}application/json;${as}`;
  if (holdsValues(path)) return metadata;
  // Some aggregated servers cannot answer with metadata alone.
  return accept ?? (metadataOnly ? `${metadata},application/json` : 'application/json');
}

function pathWithQuery({ path, query = {} }: KubeRequest): string {
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) if (value !== undefined) search.set(key, value);
  return search.size === 0 ? path : `${path}?${search.toString()}`;
}

function warningsOf(response: Answer): string[] {
  const quoted = (response.headers.warning ?? '').matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g);
  return [...quoted].map(([, warning = '']) =>
    Buffer.from(warning.replace(/\\(.)/g, '$1'), 'latin1').toString(),
  );
}

/** Nothing if it breaks off. */
function bodyOf({ headers, statusCode }: Answer, bytes: Buffer): unknown {
  if (headers['content-type']?.startsWith(PROTOBUF))
    return statusCode === 200 ? decodeMetadataList(bytes) : '';
  const source = bytes.toString();
  return parseJson(source) ?? (source.startsWith('{') ? undefined : source);
}

/** Speaks to the API server of one context. Nothing is read or run until the first request. */
export class KubeClient {
  private readonly credentials: Credentials;
  private readonly clock = new ServerClock();
  private lastConfig?: RestConfig;
  /** The server is on this machine, where compression only costs time. */
  private isNear = false;

  constructor(kubeconfig: Pick<Kubeconfig, 'context'>, context: string) {
    this.credentials = new Credentials(() => kubeconfig.context(context));
  }

  /** The API server's time, in milliseconds. */
  now(): number {
    return this.clock.now();
  }

  /** Resolves with any status. Rejects only with `NoAnswer`. */
  async request(request: KubeRequest): Promise<KubeResponse> {
    const begun = await this.begin(request);
    const finish = (): Promise<KubeResponse> => this.finish(begun, request);
    return request.forRecords ? inPageSlot(finish) : finish();
  }

  /** The body of a successful GET. Rejects with `Refusal` or `NoAnswer`. */
  async read(request: Omit<KubeRequest, 'method'>): Promise<unknown> {
    const response = await this.request({ ...request, method: 'GET' });
    if (response.status !== 200) throw new Refusal(response);
    return response.body;
  }

  /** Whether streams go over HTTP/2, whose pings show that a quiet one's connection still works. */
  get pingsStreams(): boolean {
    return this.lastConfig?.multiplexer.isInUse ?? false;
  }

  /** As `read`, for a body that keeps coming. The caller keeps the time, and ends it with the signal. */
  async stream(request: Omit<KubeRequest, 'method'> & { signal: AbortSignal }): Promise<Answer> {
    const begun = await this.begin({ ...request, method: 'GET' }, true);
    if (begun.response.statusCode !== 200) throw new Refusal(await this.finish(begun, request));
    return begun.response;
  }

  /** What it now shows to the API server. Rejects with `NoAnswer`. */
  async credential(): Promise<Credential> {
    return (await this.awaitConfig(this.credentials.restConfig())).credential;
  }

  /** Makes the next requests open new connections. */
  dropIdleConnections(): void {
    if (!this.lastConfig) return;
    dropIdleSockets(this.lastConfig.agent);
    this.lastConfig.multiplexer.retire();
  }

  close(): void {
    this.credentials.close();
  }

  private async begin(request: KubeRequest, isStream = false): Promise<OpenResponse> {
    const config = await this.awaitConfig(this.credentials.restConfig(), request.signal);
    const response = await this.exchange(config, request, isStream);
    if (response.statusCode !== 401) return { response, server: config.server };
    // A 401 comes before any effect, so a write too may be sent again.
    response.on('error', () => undefined);
    const renewed = await this.awaitConfig(this.credentials.renew(config), request.signal).catch(
      (error: unknown) => {
        response.destroy();
        throw error;
      },
    );
    if (renewed.fingerprint === config.fingerprint) return { response, server: config.server };
    response.resume();
    return { response: await this.exchange(renewed, request, isStream), server: config.server };
  }

  /** A plugin may wait minutes for a sign-in, and a caller that gives up must not wait with it. */
  private awaitConfig(pending: Promise<RestConfig>, signal?: AbortSignal): Promise<RestConfig> {
    return new Promise((resolve, reject) => {
      const cancel = (): void => reject(new NoAnswer('The request was cancelled.', 'aborted', false));
      const listener = signal && addAbortListener(signal, cancel);
      void pending
        .then(resolve, (error: unknown) => {
          reject(new NoAnswer(messageOf(error), isProblem(error) ? 'config' : 'credentials', false));
        })
        .finally(() => listener?.[Symbol.dispose]());
    });
  }

  private async exchange(config: RestConfig, request: KubeRequest, isStream: boolean): Promise<Answer> {
    const { method, as, signal, timeout = DEFAULT_TIMEOUT } = request;
    // The API server would take an empty name for no impersonation, and act with our own rights.
    if (as?.user.trim() === '') throw new NoAnswer('There is no user name to act as.', 'credentials', false);
    const body = request.body === undefined ? undefined : JSON.stringify(request.body);
    const headers: OutgoingHttpHeaders = {
      ...config.headers,
      ...(as ? impersonationOf(as) : config.impersonation),
      'user-agent': USER_AGENT,
      accept: acceptFor(request),
      'accept-encoding': config.compresses && !isStream && !this.isNear ? 'gzip' : 'identity',
      ...(body !== undefined && {
        'content-type': request.contentType ?? 'application/json',
        'content-length': Buffer.byteLength(body),
      }),
    };
    this.lastConfig = config;
    const sentAt = Date.now();
    const exchange = { method, path: pathWithQuery(request), headers, body, signal, timeout };
    // Only streams share a connection: there a page would hold events up, and a cut would leave many writes in doubt.
    const shared = isStream ? await config.multiplexer.get(exchange) : undefined;
    const response = shared ?? (await send(config, exchange));
    const answeredAt = Date.now();
    // An error may be a gateway's own, dated by another clock.
    if (response.statusCode === 200) this.clock.observe(response.headers.date, sentAt, answeredAt);
    this.isNear ||= Math.abs(answeredAt - sentAt) < NEAR && isLoopback(config.server.hostname);
    return response;
  }

  private async finish(
    { response, server }: OpenResponse,
    { timeout }: { timeout?: number },
  ): Promise<KubeResponse> {
    const bytes = await readBody(response, server, timeout ?? DEFAULT_TIMEOUT);
    if (bytes.length > LARGE_BODY) await pageTurns.take();
    const body = bodyOf(response, bytes);
    if (body === undefined) {
      throw new NoAnswer(`The answer from ${server.host} was cut short.`, 'network', true);
    }
    const seconds = Number(response.headers['retry-after']);
    return {
      status: response.statusCode ?? 0,
      body,
      warnings: warningsOf(response),
      retryAfter: seconds >= 0 ? Math.min(seconds * 1000, MAX_RETRY_AFTER) : undefined,
    };
  }
}

interface OpenResponse {
  response: Answer;
  server: URL;
}
