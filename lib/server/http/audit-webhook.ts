import { hash, timingSafeEqual } from 'node:crypto';
import { isJson, parseJson } from '@/lib/kube/connect/json';
import { auditEventsEndpoint } from '@/lib/model/api/history';
import { Problem } from '@/lib/model/errors/problem';
import type { Settings } from '@/lib/server/settings';
import { limitedBody } from './input';

type Token = Pick<Settings, 'auditToken'>;

const PATH = new RegExp(`^${auditEventsEndpoint.path.replace('{name}', '[^/]+')}$`);

/** The API server does not sign in. Its token opens this one route, and nobody else's sign-in does. */
export function isAuditWebhook({ pathname }: URL): boolean {
  return PATH.test(pathname);
}

/** client-go sends a kubeconfig's token over TLS only. To an `http` URL it sends the password in that URL. */
function tokenIn(authorization: string): string {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(\S+)$/i.exec(authorization) ?? [];
  return scheme.toLowerCase() === 'basic'
    ? Buffer.from(value, 'base64')
        .toString()
        .replace(/^[^:]*:/, '')
    : value;
}

export function checkAuditToken(authorization: string | null | undefined, { auditToken }: Token): void {
  if (auditToken === undefined)
    throw new Problem(403, 'This server takes no audit events. Start it with --audit-token.');
  const digestOf = (text: string): Buffer => hash('sha256', text, 'buffer');
  if (timingSafeEqual(digestOf(tokenIn(authorization ?? '')), digestOf(auditToken))) return;
  const advice = 'Without TLS the API server sends none: put it in the URL, as http://audit:TOKEN@HOST/….';
  throw new Problem(
    401,
    authorization ? 'The token is not this server’s --audit-token.' : `The request has no token. ${advice}`,
  );
}

/** Rejects with a `Problem`. No message repeats any of the body. */
export async function auditEventsIn(request: Request, settings: Token): Promise<unknown[]> {
  checkAuditToken(request.headers.get('authorization'), settings);
  const list = parseJson(
    Buffer.concat(await Array.fromAsync(limitedBody(request, auditEventsEndpoint))).toString(),
  );
  if (isJson(list) && Array.isArray(list.items)) return list.items as unknown[];
  throw new Problem(400, 'The body is not an EventList of audit.k8s.io/v1, as JSON.');
}
