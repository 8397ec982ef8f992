import { isLoopback } from '@/lib/kube/connect/addresses';
import type { Caller } from '@/lib/model/access/viewer';
import type { ResponseOf } from '@/lib/model/api/endpoint';
import type { sessionEndpoint } from '@/lib/model/api/session';
import type { Settings } from './settings';
import { VERSION } from './version';

/** The base of shared links. The Host header has been checked by now. */
function baseUrlOf({ publicUrl }: Settings, { headers }: Request): string {
  const scheme = headers.get('x-forwarded-proto') === 'https' ? 'https' : 'http';
  return publicUrl ?? `${scheme}://${headers.get('host') ?? ''}`;
}

export function sessionOf(
  settings: Settings,
  { identity, admin, cluster }: Caller,
  request: Request,
): ResponseOf<typeof sessionEndpoint> {
  const { auth, readOnly } = settings;
  const baseUrl = baseUrlOf(settings, request);
  const loopback = isLoopback(new URL(baseUrl).hostname);
  const { user, groups = [] } = identity ?? {};
  return { version: VERSION, auth, user, groups, cluster: cluster?.name, admin, readOnly, baseUrl, loopback };
}
