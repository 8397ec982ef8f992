import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { until } from '../support/until';

export const SECRET = 'T000/B000/very-secret-token';

/** A webhook on loopback, which takes what Slack's does: a POST of JSON with a `text`. */
export class Receiver {
  readonly texts: string[] = [];
  /** So many posts are still to be turned away. */
  refusals = 0;
  private readonly server = createServer(async (request, response) => {
    const { text } = (await json(request)) as { text?: unknown };
    const isValid = request.url === `/${SECRET}` && request.headers['content-type'] === 'application/json';
    if (!isValid || typeof text !== 'string') response.statusCode = 400;
    else if (this.refusals-- > 0) response.statusCode = 503;
    else this.texts.push(text);
    response.end();
  });

  /** Resolves to its URL. */
  async start(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/${SECRET}`;
  }

  /** Every line about a finding that it has been told, in order. */
  lines(): string[] {
    return this.texts.flatMap((text) => text.split('\n').slice(1));
  }

  line(pattern: RegExp): Promise<string> {
    return until(`a notice like ${pattern}`, () => this.lines().find((line) => pattern.test(line)));
  }

  stop(): void {
    this.server.close();
  }
}
