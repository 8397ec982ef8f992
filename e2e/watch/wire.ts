import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** How a TLS client's first message, which is not encrypted, offers HTTP/2. */
const OFFERS_HTTP2 = '\x02h2\x08http/1.1';

/** Passes TCP connections on to a port, unread. Frozen here, they do not even answer pings. */
export class Wire {
  private readonly links = new Map<Socket, Socket>();
  private readonly offersHttp2 = new WeakSet<Socket>();
  private readonly frozen = new WeakSet<Socket>();
  private isFrozen = false;
  private readonly server = createServer({ noDelay: true }, (near) => this.link(near));

  private constructor(private readonly port: number) {}

  static async to(port: number): Promise<Wire> {
    const wire = new Wire(port);
    await once(wire.server.listen(0, '127.0.0.1'), 'listening');
    return wire;
  }

  get url(): string {
    return `https://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** How many of the open connections offered HTTP/2. */
  get multiplexed(): number {
    return [...this.links.keys()].filter((near) => this.offersHttp2.has(near)).length;
  }

  cut(): void {
    for (const socket of [...this.links].flat()) socket.destroy();
  }

  /** Connections pass nothing ever again and stay open, new ones too, until the returned function resets them all. */
  freeze(): () => void {
    for (const near of this.links.keys()) this.frozen.add(near);
    this.isFrozen = true;
    return () => {
      this.isFrozen = false;
      this.cut();
    };
  }

  stop(): void {
    this.server.close();
    this.cut();
  }

  private link(near: Socket): void {
    const far = connect({ port: this.port, host: '127.0.0.1', noDelay: true });
    this.links.set(near, far);
    if (this.isFrozen) this.frozen.add(near);
    near.once('data', (hello) => hello.includes(OFFERS_HTTP2) && this.offersHttp2.add(near));
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const)
      from.on('error', () => undefined).on('data', (chunk) => this.frozen.has(near) || to.write(chunk));
    far.on('close', () => this.frozen.has(near) || near.destroySoon());
    near.on('close', () => {
      this.links.delete(near);
      far.destroySoon();
    });
  }
}
