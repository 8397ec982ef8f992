import { fields, parseJson } from './json';
import type { WebFetch, WebRequest } from './web-fetch';

type Method = 'client_secret_basic' | 'client_secret_post';

/** It leaves `-`, `_` and `.` as they are, for the providers that do not decode. */
function formEncoded(value: string): string {
  return new URLSearchParams({ value }).toString().slice('value='.length).replaceAll('%7E', '~');
}

/** Providers differ in how they refuse a client. A refused grant shows that the client was accepted. */
async function refusesClient(response: Response): Promise<boolean> {
  if (![400, 401, 403].includes(response.status)) return false;
  return fields(parseJson(await response.clone().text())).error !== 'invalid_grant';
}

/**
 * Proves a client to a token endpoint. A provider may advertise both ways of sending the secret and take only one, so
 * as in Go's `oauth2` the other is tried on a refusal, and the one that works is kept.
 */
export class OAuthClient {
  private preferred?: Method;

  constructor(
    private readonly fetch: WebFetch,
    private readonly id: string,
    private readonly secret?: string,
  ) {}

  /** `advertised` is the provider's `token_endpoint_auth_methods_supported`. */
  async requestTokens(url: string, request: WebRequest, advertised?: readonly string[]): Promise<Response> {
    if (!this.secret) return this.post(url, request, 'client_secret_post');
    const takesBasic = advertised?.includes('client_secret_basic') ?? true;
    const first = this.preferred ?? (takesBasic ? 'client_secret_basic' : 'client_secret_post');
    const answer = await this.post(url, request, first);
    if (!(await refusesClient(answer))) return answer;
    const other = first === 'client_secret_basic' ? 'client_secret_post' : 'client_secret_basic';
    const second = await this.post(url, request, other);
    if (await refusesClient(second)) return answer;
    if (second.ok) this.preferred = other;
    return second;
  }

  private post(url: string, request: WebRequest, method: Method): Promise<Response> {
    const { id, secret } = this;
    const body = new URLSearchParams(request.body as URLSearchParams);
    const headers: Record<string, string> = {
      ...request.headers,
      'content-type': 'application/x-www-form-urlencoded',
    };
    if (method === 'client_secret_basic') {
      body.delete('client_id');
      headers.authorization = `Basic ${btoa(`${formEncoded(id)}:${formEncoded(secret ?? '')}`)}`;
    } else {
      body.set('client_id', id);
      if (secret) body.set('client_secret', secret);
    }
    return this.fetch(url, { ...request, method: 'POST', headers, body });
  }
}
