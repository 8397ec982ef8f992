import type { Agent } from 'node:http';
import { createAgent } from './agent';
import { proxyFromEnvironment } from './proxy';
import { readBody, send } from './transport';

const TIMEOUT = 10_000;
const MAX_REDIRECTS = 10;

export interface WebRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: unknown;
  redirect?: 'manual';
  signal?: AbortSignal;
}

/** A body is a form or text. Rejects with `NoAnswer`. */
export type WebFetch = (url: string, request?: WebRequest) => Promise<Response>;

/** A `fetch` for identity providers and webhooks. Node's own knows neither the system's authorities nor the proxy variables. */
export function webFetch(ca?: string): WebFetch {
  const agents = new Map<string, Agent>();

  async function exchange(url: URL, request: WebRequest, redirects: number): Promise<Response> {
    const { method = 'GET', headers = {}, signal } = request;
    const server = new URL(url.origin);
    // Requests are far apart, and a POST cannot be sent again if it meets a connection that is closing.
    const agent =
      agents.get(url.origin) ??
      Object.assign(createAgent({ server, ca, proxy: proxyFromEnvironment(server) }), { keepAlive: false });
    agents.set(url.origin, agent);
    const given = request.body;
    const body = given instanceof URLSearchParams || typeof given === 'string' ? given.toString() : undefined;
    const response = await send(
      { server, agent },
      { method, path: url.pathname + url.search, headers, body, signal, timeout: TIMEOUT },
    );
    const bytes = await readBody(response, server, TIMEOUT);
    const { statusCode: status = 0, headersDistinct } = response;
    const { location } = response.headers;
    const isFollowed = method === 'GET' && request.redirect !== 'manual' && redirects < MAX_REDIRECTS;
    if (isFollowed && location && status >= 300 && status < 400)
      return exchange(new URL(location, url), request, redirects + 1);
    return new Response(bytes.length > 0 ? new Uint8Array(bytes) : null, {
      status,
      headers: Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
        name,
        values.join(', '),
      ]),
    });
  }

  return async (url, request = {}) => exchange(new URL(url), request, 0);
}
