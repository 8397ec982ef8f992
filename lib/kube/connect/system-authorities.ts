import { globSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { getCACertificates } from 'node:tls';

/** Go takes SSL_CERT_DIR for a list, and Node for one folder. */
function inListedFolders(list = ''): string[] {
  if (!list.includes(path.delimiter)) return [];
  return list
    .split(path.delimiter)
    .filter(Boolean)
    .flatMap((folder) => globSync('*', { cwd: folder }).map((name) => path.join(folder, name)))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => readFileSync(file, 'utf8'));
}

/** The system's store, which SSL_CERT_FILE and SSL_CERT_DIR move; Node's own; and NODE_EXTRA_CA_CERTS. As PEM. */
export function systemAuthorities(): string[] {
  const stores = [
    getCACertificates('system'),
    getCACertificates('default'),
    inListedFolders(process.env.SSL_CERT_DIR),
  ];
  return [...new Set(stores.flat())];
}
