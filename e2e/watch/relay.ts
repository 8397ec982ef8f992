import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, createServer, request } from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import { join } from 'node:path';
import type { ControlPlane } from '../cluster/control-plane';

const REQUESTS_KEPT = 20_000;

export interface Seen {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingMessage['headers'];
  type: 'discovery' | 'list' | 'watch' | 'other';
  at: number;
  /** When its answer ended. */
  endedAt?: number;
  /** Its answer was cut by `cutHalfway`. */
  isHalved?: boolean;
}

export type Fault =
  /** Answered by the relay with a Status, as the API server or a proxy before it would. */
  | { status: number; retryAfter?: number; body?: string }
  /** HTTP 200, then one ERROR event with this code. */
  | { watchError: number }
  /** HTTP 200, then nothing: a watch that looks quiet. */
  | { silent: true }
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

/** Stands before a real API server, under that server's own certificate, and breaks what it is told to. */
export class Relay {
  readonly requests: Seen[] = [];
  /** Some proxies send an answer's headers only with the first piece of its body. */
  holdsHeaders = false;
  private readonly rules = new Set<Rule>();
  private readonly sockets = new Set<Socket>();
  private readonly frozen = new WeakSet<Socket>();
  private readonly watches = new Map<Socket, Seen>();
  private isFrozen = false;
  private readonly agent: Agent;
  private readonly server;

  private constructor(private readonly cluster: ControlPlane) {
    const [cert, key] = ['crt', 'key'].map((type) =>
      readFileSync(join(cluster.dir, 'certs', `apiserver.${type}`)),
    );
    this.agent = new Agent({ ca: cert, keepAlive: true });
    this.server = createServer({ cert, key, keepAliveTimeout: 0 }, (...exchange) => this.relay(...exchange));
    this.server.on('secureConnection', (socket) => {
      this.sockets.add(socket.on('close', () => this.sockets.delete(socket)));
      if (this.isFrozen) this.frozen.add(socket);
    });
  }

  static async start(cluster: ControlPlane): Promise<Relay> {
    const relay = new Relay(cluster);
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    return relay;
  }

  get url(): string {
    return `https://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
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
    for (const socket of this.socketsOf(resource)) socket.destroy();
  }

  /** The open connections, or the watches of one resource, pass nothing ever again and stay open. Says how many. */
  freezeOpen(resource?: string): number {
    return this.socketsOf(resource).map((socket) => this.frozen.add(socket)).length;
  }

  /** As `freezeOpen`, and new connections freeze too until the returned function resets them all. */
  freeze(): () => void {
    this.freezeOpen();
    this.isFrozen = true;
    return () => {
      this.isFrozen = false;
      this.cut();
    };
  }

  async stop(): Promise<void> {
    this.server.close();
    this.cut();
    this.agent.destroy();
  }

  private socketsOf(resource?: string): Socket[] {
    const isWanted = (socket: Socket) => !resource || this.watches.get(socket)?.path.endsWith(`/${resource}`);
    return [...this.sockets].filter(isWanted);
  }

  private relay(incoming: IncomingMessage, outgoing: ServerResponse): void {
    const { socket, headers, method = '' } = incoming;
    const url = new URL(incoming.url!, this.cluster.url);
    const seen: Seen = {
      method,
      path: url.pathname,
      query: url.searchParams,
      headers,
      type: typeOf(method, url),
      at: Date.now(),
    };
    if (this.requests.push(seen) > 2 * REQUESTS_KEPT) this.requests.splice(0, REQUESTS_KEPT);
    if (seen.type === 'watch') this.watches.set(socket, seen);
    outgoing.on('close', () => {
      seen.endedAt = Date.now();
      if (this.watches.get(socket) === seen) this.watches.delete(socket);
    });
    if (this.frozen.has(socket)) return;

    const fault = [...this.rules].map((rule) => rule(seen)).find(Boolean);
    const json = { 'content-type': 'application/json' };
    if (fault && 'status' in fault) {
      outgoing.writeHead(fault.status, {
        ...json,
        ...(fault.retryAfter && { 'retry-after': fault.retryAfter }),
      });
      outgoing.end(fault.body ?? JSON.stringify(statusOf(fault.status)));
    } else if (fault && 'watchError' in fault) {
      outgoing
        .writeHead(200, json)
        .end(`${JSON.stringify({ type: 'ERROR', object: statusOf(fault.watchError) })}\n`);
    } else if (fault && 'silent' in fault) {
      outgoing.writeHead(200, json).flushHeaders();
    } else {
      if (fault) delete headers['accept-encoding'];
      const upstream = request(url, { method, headers, agent: this.agent });
      const breakOff = () => this.frozen.has(socket) || socket.destroy();
      upstream
        .on('error', breakOff)
        .on('response', (answer) => this.passBack(answer.on('error', breakOff), outgoing, seen, fault));
      outgoing.on('close', () => outgoing.writableFinished || upstream.destroy());
      incoming.pipe(upstream);
    }
  }

  private passBack(answer: IncomingMessage, outgoing: ServerResponse, seen: Seen, fault?: Fault): void {
    const { socket } = outgoing.req;
    const unlessFrozen = (step: () => void) => this.frozen.has(socket) || step();
    const held: Buffer[] = [];
    const rewrite = fault && 'rewrite' in fault ? fault.rewrite : undefined;
    if (rewrite) delete answer.headers['content-length'];
    outgoing.writeHead(answer.statusCode!, answer.headers);
    if (!this.holdsHeaders) unlessFrozen(() => outgoing.flushHeaders());
    answer.on('data', (chunk: Buffer) =>
      unlessFrozen(() => {
        if (rewrite) held.push(chunk);
        else if (!fault) outgoing.write(chunk);
        else {
          this.frozen.add(socket);
          seen.isHalved = true;
          outgoing.write(chunk.subarray(0, chunk.length >> 1), () => socket.destroy());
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
