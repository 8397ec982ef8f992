// Forward proxies that take every name to loopback, so a name ending in .invalid is reached through them alone.
import { once } from 'node:events';
import { createServer as createHttpServer, request } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Certificate } from './certificates';

export interface Proxy {
  /** `127.0.0.1:port`. */
  address: string;
  /** Each `host:port` that was asked for. */
  asked: string[];
  stop(): void;
}

async function listening(server: Server, asked: string[]): Promise<Proxy> {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    asked,
    stop: () => server.close(),
  };
}

function tunnel(client: Duplex, port: number, greeting: string | Buffer): void {
  const upstream = connect(port, '127.0.0.1', () => client.write(greeting));
  upstream.on('error', () => client.destroy());
  client.on('error', () => upstream.destroy());
  client.pipe(upstream).pipe(client);
}

/** `login` is the `name:password` that it demands. */
export function startHttpProxy({ tls, login }: { tls?: Certificate; login?: string } = {}): Promise<Proxy> {
  const asked: string[] = [];
  const server = tls ? createHttpsServer({ cert: tls.cert, key: tls.key }) : createHttpServer();
  server.on('connect', ({ url = '', headers }, socket) => {
    if (login && headers['proxy-authorization'] !== `Basic ${btoa(login)}`)
      return void socket.on('error', () => undefined).end('HTTP/1.1 407 Who are you\r\n\r\n');
    asked.push(url);
    tunnel(socket, Number(url.split(':').at(-1)), 'HTTP/1.1 200 OK\r\n\r\n');
  });
  server.on('request', (incoming, outgoing) => {
    const { host, port, pathname, search } = new URL(incoming.url!);
    const { method, headers } = incoming;
    asked.push(host);
    const upstream = request(
      { host: '127.0.0.1', port, path: pathname + search, method, headers },
      (answer) => answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(upstream.on('error', () => outgoing.destroy()));
  });
  return listening(server, asked);
}

/** SOCKS 5, by RFC 1928 and RFC 1929. */
export function startSocksProxy(login?: string): Promise<Proxy> {
  const asked: string[] = [];
  const server = createServer(async (socket) => {
    const answer = (...bytes: number[]) => {
      socket.write(Buffer.from(bytes));
      return heard();
    };
    const heard = () => new Promise<Buffer>((resolve) => socket.once('data', resolve));
    socket.on('error', () => undefined);
    await heard();
    let message = await answer(5, login ? 2 : 0);
    if (login) {
      const nameEnd = 2 + message[1]!;
      if (`${message.subarray(2, nameEnd)}:${message.subarray(nameEnd + 1)}` !== login)
        return void socket.end(Buffer.from([1, 1]));
      message = await answer(1, 0);
    }
    const port = message.readUInt16BE(message.length - 2);
    asked.push(`${message[3] === 3 ? message.subarray(5, -2) : message.subarray(4, -2).join('.')}:${port}`);
    tunnel(socket, port, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
  });
  return listening(server, asked);
}
