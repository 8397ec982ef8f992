import type { OutgoingHttpHeaders } from 'node:http';
import type { Identity } from '@/lib/model/access/viewer';

/** Node sends headers as Latin-1, and the API server reads them as UTF-8. */
function bytes(value: string): string {
  return Buffer.from(value).toString('latin1');
}

function extraHeader(key: string): string {
  return `impersonate-extra-${encodeURIComponent(key).replaceAll('(', '%28').replaceAll(')', '%29')}`;
}

/** The API server adds a service account's groups if none is named, which saves the right to impersonate them. */
function groupsToName({ user, groups }: Identity): string[] {
  const [, namespace] = /^system:serviceaccount:([^:]+):[^:]+$/.exec(user) ?? [];
  const implied = ['system:serviceaccounts', `system:serviceaccounts:${namespace ?? ''}`];
  return namespace && groups.toSorted().join() === implied.join() ? [] : groups;
}

export function impersonationOf(identity: Identity): OutgoingHttpHeaders {
  const { user, uid, extra = {} } = identity;
  const groups = groupsToName(identity);
  return {
    'impersonate-user': bytes(user),
    ...(groups.length > 0 && { 'impersonate-group': groups.map(bytes) }),
    ...(uid && { 'impersonate-uid': bytes(uid) }),
    ...Object.fromEntries(
      Object.entries(extra).map(([key, values]) => [extraHeader(key), values.map(bytes)]),
    ),
  };
}
