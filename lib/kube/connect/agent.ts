import { addAbortListener, EventEmitter } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import {
  checkServerIdentity,
  connect,
  type ConnectionOptions,
  createSecureContext,
  TLSSocket,
} from 'node:tls';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { withoutBrackets } from './addresses';
import { systemAuthorities } from './system-authorities';

type TunnelAgent = SocksProxyAgent | HttpsProxyAgent<string>;

const POOL = { keepAlive: true, maxFreeSockets: 16 };
/** The start's many connections are let go, and those of a question that is asked every 15 s are not. */
const IDLE = { timeout: 18_000 };

/** The way to one server. Certificates and keys are PEM. */
export interface Route {
  server: URL;
  proxy?: string;
  /** In place of the system's authorities. */
  ca?: string;
  insecure?: boolean;
  /** The name that the server's certificate must bear, if not its host's. */
  serverName?: string;
  cert?: string;
  key?: string;
}

function checking(ca: string[], { insecure, cert, key }: Partial<Route>): ConnectionOptions {
  return {
    // Go trusts any certificate that it is given, and OpenSSL by itself only a self-signed root.
    secureContext: createSecureContext({ ca, cert, key, allowPartialTrustChain: true }),
    ...(insecure && { rejectUnauthorized: false }),
  };
}

function towardsServer(route: Route): ConnectionOptions {
  const name = route.serverName ?? withoutBrackets(route.server.hostname);
  return {
    ...checking(route.ca === undefined ? systemAuthorities() : [route.ca], route),
    servername: isIP(name) ? '' : name,
    // Through a SOCKS proxy, Node would check an address against "localhost".
    checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
  };
}

function through(proxy: URL, { server, ca, insecure }: Route): TunnelAgent | HttpProxyAgent<string> {
  if (proxy.protocol.startsWith('socks')) {
    // Go lets the proxy resolve the name, which may be known only behind it.
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), POOL);
  }
  // kubectl checks an HTTPS proxy by the cluster's own settings.
  const towardsProxy =
    proxy.protocol === 'https:' && checking([...systemAuthorities(), ...(ca ? [ca] : [])], { insecure });
  const options = { ...POOL, ...towardsProxy };
  return server.protocol === 'https:'
    ? new HttpsProxyAgent(proxy, options)
    : new HttpProxyAgent(proxy, options);
}

/** A pool of connections that are made and checked as client-go's are. */
export function createAgent(route: Route): http.Agent {
  const tls = route.server.protocol === 'https:' ? towardsServer(route) : undefined;
  if (!route.proxy)
    return tls ? new https.Agent({ ...POOL, ...IDLE, ...tls }) : new http.Agent({ ...POOL, ...IDLE });
  const agent = through(new URL(route.proxy), route);
  // What a proxy's agent is made with is for the proxy. These are added to each request.
  Object.assign(agent.options, IDLE, tls);
  return agent;
}

/** Begins a TLS handshake that offers HTTP/2, by the way of the route's agent but outside its pool. */
export function dial(route: Route, agent: http.Agent, signal: AbortSignal): Promise<TLSSocket> {
  const { hostname, port } = route.server;
  const options = {
    ...(agent as { options?: ConnectionOptions }).options,
    host: withoutBrackets(hostname),
    port: Number(port || 443),
    ALPNProtocols: ['h2', 'http/1.1'],
  };
  if (!route.proxy) return Promise.resolve(connect(options));
  return new Promise((resolve, reject) => {
    addAbortListener(signal, () => reject(new Error('The proxy did not answer.')));
    // A proxy's agent only reports to the request for which it connects.
    const request = Object.assign(new EventEmitter(), {
      destroy: () => undefined,
    }) as unknown as http.ClientRequest;
    (agent as TunnelAgent).connect(request, { ...options, secureEndpoint: true }).then((socket) => {
      if (socket instanceof TLSSocket && !signal.aborted) resolve(socket);
      else socket.destroy();
      reject(new Error('The proxy refused a tunnel.'));
    }, reject);
  });
}
