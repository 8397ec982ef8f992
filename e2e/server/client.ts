import { type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { until } from '../support/until';

/** The flags of a server that takes this machine for its sign-in proxy. */
export const BEHIND_PROXY = ['--auth', 'proxy', '--trusted-proxy', '127.0.0.1/32'];

/** `--auth oidc` for scripts alone: the provider is not asked until a browser signs in. */
export const TAKES_TOKENS = [
  ...['--auth', 'oidc', '--oidc-issuer', 'https://127.0.0.1:1', '--oidc-client-id', 'ownerscope'],
  ...['--public-url', 'https://scope.example.com', '--session-secret', 's'.repeat(32)],
];

export const inCluster = (path = '', name = 'local') => `/api/v1/clusters/${encodeURIComponent(name)}${path}`;

/** An open event stream, and all that it has said. */
class Stream {
  text = '';
  hasEnded = false;

  constructor(private readonly response: IncomingMessage) {
    response.setEncoding('utf8').on('data', (chunk) => (this.text += chunk));
    response.on('error', () => undefined).on('close', () => (this.hasEnded = true));
  }

  get status() {
    return this.response.statusCode;
  }

  events(name?: string) {
    return [...this.text.matchAll(/^id: (.*)\nevent: (.*)\ndata: (.*)\n\n/gm)]
      .map(([, id, event, data]) => ({ id: id!, event: event!, data: JSON.parse(data!) }))
      .filter(({ event }) => name === undefined || event === name);
  }

  /** Waits until it has had this many events of a name. */
  has(name: string, count = 1) {
    return until(`${count} ${name} events`, () => this.events(name).length >= count);
  }

  close() {
    this.response.destroy();
  }
}

/** A script's view of a server. Unlike `fetch`, it sends exactly the headers that it is given. */
export class Client {
  constructor(
    private readonly url: string,
    private readonly headers: OutgoingHttpHeaders = {},
    private readonly localAddress?: string,
  ) {}

  with(headers: OutgoingHttpHeaders) {
    return new Client(this.url, { ...this.headers, ...headers }, this.localAddress);
  }

  /** As a sign-in proxy would name them, in UTF-8. */
  as(user: string, ...groups: string[]) {
    return this.with({
      'x-forwarded-user': Buffer.from(user).toString('latin1'),
      'x-forwarded-groups': groups.join(','),
    });
  }

  /** A body that is not text is sent as JSON. */
  async send(method: string, path: string, body?: unknown) {
    const response = await this.begin(method, path, body);
    const said = await text(response);
    const isJson = response.headers['content-type']?.includes('json');
    return {
      status: response.statusCode,
      headers: response.headers,
      text: said,
      json: isJson ? JSON.parse(said) : undefined,
    };
  }

  get(path: string) {
    return this.send('GET', path);
  }

  async plan(action: object) {
    return (await this.send('POST', inCluster('/plans'), { action })).json;
  }

  /** Plans an action and performs it, as the page does. */
  async perform(action: object) {
    const { digest, phrase } = await this.plan(action);
    return this.send('POST', inCluster('/actions'), { action, digest, phrase });
  }

  /** The detail of an object, once the server has it and calls it stuck. */
  stuck(uid: string) {
    return until('the deletion to be stuck', async () => {
      const { json } = await this.get(inCluster(`/objects/${uid}`));
      return json.deletion?.state === 'stuck' && json;
    });
  }

  async stream(path: string) {
    return new Stream(await this.begin('GET', path));
  }

  private begin(method: string, path: string, body?: unknown) {
    const headers = { ...(body !== undefined && { 'content-type': 'application/json' }), ...this.headers };
    return new Promise<IncomingMessage>((resolve, reject) => {
      request(this.url + path, { method, headers, localAddress: this.localAddress, agent: false }, resolve)
        .on('error', reject)
        .end(body && Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)));
    });
  }
}
