import { once } from 'node:events';
import type { Agent } from 'node:http';
import { dial, type Route } from './agent';
import { Http2Connection } from './http2-connection';
import { type Answer, dropIdleSockets, type Exchange } from './transport';

const DIAL_TIMEOUT = 5_000;

/** Carries watches over as few HTTP/2 connections as the server's limit on streams allows, as client-go does. */
export class Multiplexer {
  /** Whether the last attempt to connect, or the last request, got HTTP/2. */
  isInUse = false;
  private isOffered: boolean;
  private connections: Http2Connection[] = [];
  private dialling?: Promise<void>;

  constructor(
    private readonly route: Route,
    private readonly agent: Agent,
  ) {
    this.isOffered = route.server.protocol === 'https:' && !process.env.DISABLE_HTTP2;
  }

  /** Nothing if the request is left to HTTP/1.1, which also has the words for a failure to connect. */
  async get(exchange: Exchange): Promise<Answer | undefined> {
    while (this.isOffered && !exchange.signal?.aborted) {
      const connection = this.connections.find(({ hasRoom }) => hasRoom);
      if (connection) {
        const answer = await connection.get(exchange);
        this.isInUse = answer !== undefined;
        return answer;
      }
      await (this.dialling ??= this.addConnection().finally(() => (this.dialling = undefined)));
      if (!this.isInUse) break;
    }
    return undefined;
  }

  /** Makes the next watches open a new connection. */
  retire(): void {
    for (const connection of this.connections) connection.isRetired = true;
  }

  close(): void {
    this.isOffered = false;
    for (const connection of this.connections) connection.close();
  }

  private async addConnection(): Promise<void> {
    const connection = await this.connect().catch(() => undefined);
    this.isInUse = connection?.hasRoom ?? false;
    this.connections = this.connections.filter(({ isClosed }) => !isClosed).concat(connection ?? []);
  }

  private async connect(): Promise<Http2Connection | undefined> {
    const signal = AbortSignal.timeout(DIAL_TIMEOUT);
    const socket = await dial(this.route, this.agent, signal);
    try {
      await once(socket, 'secureConnect', { signal });
      this.isOffered &&= socket.alpnProtocol === 'h2';
      if (!this.isOffered) return void socket.destroy();
      const connection = new Http2Connection(this.route.server, socket, () => dropIdleSockets(this.agent));
      await connection.greeted(signal);
      return connection;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }
}
