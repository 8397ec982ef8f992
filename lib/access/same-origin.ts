import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { isLoopback, withoutBrackets } from '@/lib/kube/connect/addresses';
import { Problem } from '@/lib/model/errors/problem';

type Request = Pick<IncomingMessage, 'headers' | 'method'>;

export interface Site {
  /** The address that is listened on. */
  host: string;
  publicUrl?: string;
  allowedHost?: string[];
}

/** Stops DNS rebinding, in which another site's name is pointed at this server. A bare address cannot be rebound. */
export function checkHost({ headers: { host = '' } }: Request, site: Site): void {
  const name = withoutBrackets(/^([\w.-]+|\[[\da-f:.]+\])(?::\d+)?$/i.exec(host)?.[1] ?? '').toLowerCase();
  const publicName = site.publicUrl && withoutBrackets(new URL(site.publicUrl).hostname);
  if (isLoopback(name) || [site.host, publicName, ...(site.allowedHost ?? [])].includes(name)) return;
  if (isIP(name) && !isLoopback(site.host)) return;
  throw new Problem(
    403,
    `This server does not answer to the host “${host}”. If that is its name, start it with --public-url or --allowed-host.`,
  );
}

/** Another site may link here, and nothing more. A script sends none of these headers, and passes. */
export function checkOrigin({ headers, method }: Request, site: Site): void {
  const { origin, host, 'sec-fetch-site': from = 'none', 'sec-fetch-mode': mode } = headers;
  if (origin !== undefined && origin !== site.publicUrl && URL.parse(origin)?.host !== host?.toLowerCase()) {
    throw new Problem(403, `Requests from the origin “${origin}” are refused.`);
  }
  if (from !== 'none' && from !== 'same-origin' && !(mode === 'navigate' && method === 'GET')) {
    throw new Problem(403, 'Requests from another site are refused.');
  }
}
