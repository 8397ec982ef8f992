import type { ClusterEntry, UserEntry } from './kubeconfig-file';

const PROXY_SCHEME = /^(https?|socks(4a?|5h?)?):$/;

function both<Entry>(
  entry: Entry,
  ...pairs: [keyof Entry & string, keyof Entry & string][]
): string | undefined {
  const pair = pairs.find((keys) => keys.every((key) => entry[key]));
  return pair && `has both ${pair.join(' and ')}, which kubectl refuses too`;
}

/**
 * What leaves it open whom to trust or whom to act as, by `validateClusterInfo` and `validateAuthInfo`.
 * It never quotes a value, which may be a credential.
 */
export function mistakeIn(cluster: ClusterEntry, user: UserEntry): string | undefined {
  const proxy = cluster['proxy-url'];
  if (proxy && !PROXY_SCHEME.test(URL.parse(proxy)?.protocol ?? ''))
    return 'has a proxy-url that does not begin with http://, https:// or socks5://';
  if (
    (user['client-certificate'] ?? user['client-certificate-data']) &&
    !(user['client-key'] ?? user['client-key-data'])
  )
    return 'has a client certificate without its key';
  if (
    !user.as &&
    (user['as-uid'] ?? [...(user['as-groups'] ?? []), ...Object.keys(user['as-user-extra'] ?? {})].length)
  )
    return 'has as-groups, as-uid or as-user-extra without the user to act as';
  if (user.exec && !user.exec.command) return 'has a credential plugin without a command';
  const trust = cluster.server?.startsWith('https:')
    ? both(
        cluster,
        ['certificate-authority', 'certificate-authority-data'],
        ['certificate-authority', 'insecure-skip-tls-verify'],
        ['certificate-authority-data', 'insecure-skip-tls-verify'],
      )
    : undefined;
  return (
    trust ??
    both(
      user,
      ['client-certificate', 'client-certificate-data'],
      ['client-key', 'client-key-data'],
      ['token', 'username'],
      ['tokenFile', 'username'],
      ['exec', 'auth-provider'],
    )
  );
}
