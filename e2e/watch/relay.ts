import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { constants, createSecureServer, type Http2ServerRequest } from 'node:http2';
import { Agent, createServer, request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import type { ControlPlane } from '../cluster/control-plane';
import { Wire } from './wire';

const REQUESTS_KEPT = 20_000;
/** The API server's own default. */
const MAX_STREAMS = 100;
const HOP_BY_HOP = /^(connection|keep-alive|transfer-encoding)$/;

export type Protocol = 'HTTP/2' | 'HTTP/1.1';

export interface Seen {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  protocol: string;
  type: 'discovery' | 'list' | 'watch' | 'other';
  at: number;
  /** When its answer ended. */
  endedAt?: number;
  /** Its answer was cut by `cutHalfway`. */
  isHalved?: boolean;
}

export type Fault =
  /** Answered by the relay with a Status, as the API server or a proxy before it would. */
  | { status: number; retryAfter?: number; body?: string; date?: Date }
  /** HTTP 200, then one ERROR event with this code. */
  | { watchError: number }
  /** HTTP 200, then nothing: a watch that looks quiet. */
  | { silent: true }
  /** Reset with HTTP_1_1_REQUIRED, as by a gateway that renegotiates TLS. For a request in HTTP/2. */
  | { needsHttp1: true }
  /** Passed on once this has resolved. */
  | { heldUntil: Promise<unknown> }
  /** Passed on, but the connection is cut halfway through the first piece of the answer. */
  | { cutHalfway: true }
  /** Passed on, with this change to the JSON of its answer. */
  | { rewrite(answer: Record<string, unknown>): void };

/** May also change the request's headers and query before it is passed on. */
export type Rule = (request: Seen) => Fault | undefined;

function typeOf(method: string, { pathname, searchParams }: URL): Seen['type'] {
  if (method !== 'GET') return 'other';
  if (searchParams.has('watch')) return 'watch';
  if (searchParams.has('limit')) return 'list';
  return /^\/(api(\/v1)?|apis(\/[^/]+\/[^/]+)?)$/.test(pathname) ? 'discovery' : 'other';
}

function statusOf(code: number) {
  return { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message: `the relay says ${code}` };
}

function without(headers: IncomingHttpHeaders, names: RegExp): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.test(name)));
}

/** What carries one exchange: its stream in HTTP/2, and its connection in HTTP/1.1. */
function lineOf(incoming: Http2ServerRequest): Duplex {
  return incoming.httpVersionMajor === 2 ? incoming.stream : incoming.socket;
}

function reset(line: Duplex): void {
  // Without an error, a stream would end in good order.
  line.on('error', () => undefined).destroy(new Error('cut'));
}

/** Stands before a real API server, under that server's own certificate, and breaks what it is told to. */
export class Relay {
  readonly requests: Seen[] = [];
  /** Some proxies send an answer's headers only with the first piece of its body. */
  holdsHeaders = false;
  /** The connections to it. */
  wire!: Wire;
  private readonly rules = new Set<Rule>();
  private readonly frozen = new WeakSet<Duplex>();
  private readonly watches = new Map<Duplex, Seen>();
  private readonly agent: Agent;
  private readonly server;

  private constructor(
    private readonly cluster: ControlPlane,
    protocol: Protocol,
  ) {
    const [cert, key] = ['crt', 'key'].map((type) =>
      readFileSync(join(cluster.dir, 'certs', `apiserver.${type}`)),
    );
    this.agent = new Agent({ ca: cert, keepAlive: true });
    const options = { cert, key, noDelay: true, keepAliveTimeout: 0 };
    const http2 = { ...options, allowHTTP1: true, settings: { maxConcurrentStreams: MAX_STREAMS } };
    this.server =
      protocol === 'HTTP/2'
        ? Object.assign(createSecureServer(http2), { keepAliveTimeout: 0 })
        : createServer(options);
    this.server.on('request', this.relay.bind(this));
  }

  /** Like an API server, one that speaks HTTP/2 speaks HTTP/1.1 too. */
  static async start(cluster: ControlPlane, protocol: Protocol = 'HTTP/2'): Promise<Relay> {
    const relay = new Relay(cluster, protocol);
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    relay.wire = await Wire.to((relay.server.address() as AddressInfo).port);
    return relay;
  }

  get url(): string {
    return this.wire.url;
  }

  kubeconfig(options: Parameters<ControlPlane['writeKubeconfig']>[0] = {}): string {
    return this.cluster.writeKubeconfig({ ...options, cluster: { server: this.url } });
  }

  /** Applies a rule to requests from now on. Returns the way to lift it. */
  inject(rule: Rule): () => void {
    this.rules.add(rule);
    return () => this.rules.delete(rule);
  }

  /** Resets every connection, or only the watches of one resource. */
  cut(resource?: string): void {
    if (resource) this.watchesOf(resource).forEach(reset);
    else this.wire.cut();
  }

  /** The open watches of one resource pass nothing ever again, and stay open. Says how many. */
  freezeOpen(resource: string): number {
    return this.watchesOf(resource).map((line) => this.frozen.add(line)).length;
  }

  async stop(): Promise<void> {
    this.server.close();
    this.wire.stop();
    this.agent.destroy();
  }

  private watchesOf(resource: string): Duplex[] {
    return [...this.watches].flatMap(([line, { path }]) => (path.endsWith(`/${resource}`) ? [line] : []));
  }

  private relay(incoming: Http2ServerRequest, outgoing: ServerResponse): void {
    const { method } = incoming;
    const line = lineOf(incoming);
    const headers = without(incoming.headers, /^:/);
    const url = new URL(incoming.url, this.cluster.url);
    const seen: Seen = {
      method,
      path: url.pathname,
      query: url.searchParams,
      headers,
      protocol: `HTTP/${incoming.httpVersion.replace('.0', '')}`,
      type: typeOf(method, url),
      at: Date.now(),
    };
    if (this.requests.push(seen) > 2 * REQUESTS_KEPT) this.requests.splice(0, REQUESTS_KEPT);
    if (seen.type === 'watch') this.watches.set(line, seen);
    outgoing.on('close', () => {
      seen.endedAt = Date.now();
      if (this.watches.get(line) === seen) this.watches.delete(line);
    });
    if (this.frozen.has(line)) return;

    const fault = [...this.rules].map((rule) => rule(seen)).find(Boolean);
    const json = { 'content-type': 'application/json' };
    if (fault && 'status' in fault) {
      outgoing.writeHead(fault.status, {
        ...json,
        ...(fault.date && { date: fault.date.toUTCString() }),
        ...(fault.retryAfter && { 'retry-after': fault.retryAfter }),
      });
      outgoing.end(fault.body ?? JSON.stringify(statusOf(fault.status)));
    } else if (fault && 'watchError' in fault) {
      outgoing
        .writeHead(200, json)
        .end(`${JSON.stringify({ type: 'ERROR', object: statusOf(fault.watchError) })}\n`);
    } else if (fault && 'needsHttp1' in fault) {
      incoming.stream.on('error', () => undefined).close(constants.NGHTTP2_HTTP_1_1_REQUIRED);
    } else if (fault && 'silent' in fault) {
      outgoing.writeHead(200, json).flushHeaders();
    } else if (fault && 'heldUntil' in fault) {
      void fault.heldUntil.then(() => this.passOn(incoming, outgoing, url, seen));
    } else {
      this.passOn(incoming, outgoing, url, seen, fault);
    }
  }

  private passOn(
    incoming: Http2ServerRequest,
    outgoing: ServerResponse,
    url: URL,
    seen: Seen,
    fault?: Fault,
  ): void {
    const { method, headers } = seen;
    const line = lineOf(incoming);
    if (fault) delete headers['accept-encoding'];
    if (fault && 'rewrite' in fault) headers.accept = headers.accept?.replace(/^[^,]*protobuf[^,]*,/, '');
    const upstream = request(url, { method, headers, agent: this.agent });
    const breakOff = () => this.frozen.has(line) || reset(line);
    upstream
      .on('error', breakOff)
      .on('response', (answer) => this.passBack(answer.on('error', breakOff), outgoing, line, seen, fault));
    outgoing.on('close', () => outgoing.writableEnded || upstream.destroy());
    incoming.pipe(upstream);
  }

  private passBack(
    answer: IncomingMessage,
    outgoing: ServerResponse,
    line: Duplex,
    seen: Seen,
    fault?: Fault,
  ): void {
    const unlessFrozen = (step: () => void) => this.frozen.has(line) || step();
    const held: Buffer[] = [];
    const rewrite = fault && 'rewrite' in fault ? fault.rewrite : undefined;
    if (rewrite) delete answer.headers['content-length'];
    // In HTTP/2, `writeHead` would send them at once.
    outgoing.statusCode = answer.statusCode!;
    for (const [name, value] of Object.entries(without(answer.headers, HOP_BY_HOP)))
      outgoing.setHeader(name, value!);
    if (!this.holdsHeaders) unlessFrozen(() => outgoing.flushHeaders());
    answer.on('data', (chunk: Buffer) =>
      unlessFrozen(() => {
        if (rewrite) held.push(chunk);
        else if (!fault) outgoing.write(chunk);
        else {
          this.frozen.add(line);
          seen.isHalved = true;
          outgoing.write(chunk.subarray(0, chunk.length >> 1), () => reset(line));
        }
      }),
    );
    answer.on('end', () =>
      unlessFrozen(() => {
        if (!rewrite) return void outgoing.end();
        const document = JSON.parse(Buffer.concat(held).toString());
        rewrite(document);
        outgoing.end(JSON.stringify(document));
      }),
    );
  }
}
