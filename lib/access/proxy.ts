import { inRanges } from '@/lib/kube/connect/addresses';
import { Problem } from '@/lib/model/errors/problem';
import type { Authenticate } from './identity';

/** Node reads a header's bytes as Latin-1, and proxies send UTF-8. */
function decoded(values: string[] = []): string[] {
  return values.map((value) => Buffer.from(value, 'latin1').toString());
}

/** The peer is judged by its socket, because any header that names it can be forged. */
export function behindProxy(trustedRanges: readonly string[]): Authenticate {
  const isTrusted = inRanges(trustedRanges);
  return ({ socket: { remoteAddress = '' }, headersDistinct }) => {
    if (!isTrusted(remoteAddress)) {
      throw new Problem(401, `Come through the sign-in proxy: ${remoteAddress} is not a --trusted-proxy.`);
    }
    // Two would mean that the proxy added its own to one that the client sent.
    const [user, ...others] = decoded(headersDistinct['x-forwarded-user']);
    if (!user || others.length > 0) {
      throw new Problem(401, 'The sign-in proxy must send exactly one X-Forwarded-User header.');
    }
    const groups = decoded(headersDistinct['x-forwarded-groups']).flatMap((list) => list.split(','));
    return { user, groups: groups.map((group) => group.trim()) };
  };
}
