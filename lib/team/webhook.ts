import { unescape } from 'node:querystring';
import { webFetch } from '@/lib/kube/connect/web-fetch';
import { messageOf } from '@/lib/model/errors/problem';

export const POST_TIMEOUT_MS = 10_000;

/** Resolves to nothing once the message is taken, and else to why not. It never rejects. */
export type Webhook = (message: object) => Promise<{ why: string; retryAfter: number } | undefined>;

/** Whoever has the URL can post, and with some services the host is the secret. So no part of it is in any answer. */
export function webhook(address: string): Webhook {
  const send = webFetch();
  const { username, password, hostname } = new URL(address);
  const credentials = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
  const headers = {
    'content-type': 'application/json',
    ...(username && { authorization: `Basic ${credentials}` }),
  };
  return async (message) => {
    try {
      const signal = AbortSignal.timeout(POST_TIMEOUT_MS);
      const response = await send(address, {
        method: 'POST',
        headers,
        body: JSON.stringify(message),
        signal,
      });
      if (response.ok) return undefined;
      const retryAfter = Number(response.headers.get('retry-after')) * 1000 || 0;
      return { why: `It answered with HTTP ${response.status}.`, retryAfter };
    } catch (error) {
      return { why: messageOf(error).replaceAll(hostname, '(its host)'), retryAfter: 0 };
    }
  };
}
