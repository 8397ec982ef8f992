import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ConnectionOptions, getCACertificates } from 'node:tls';

const TLS_PARAMETERS = [
  'sslmode',
  'sslrootcert',
  'sslcert',
  'sslkey',
  'sslpassword',
  'uselibpqcompat',
  'sslnegotiation',
  'ssl',
];
const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'];

type Environment = Readonly<Record<string, string | undefined>>;

/** `false` is no TLS. */
export type Tls = ConnectionOptions | false;

/** `pg` would let these override what it is given beside the URL. It misreads a password that is half escaped. */
export function withoutTls(databaseUrl: string): string {
  const bare = new URL(databaseUrl);
  for (const name of TLS_PARAMETERS) if (bare.searchParams.has(name)) bare.searchParams.delete(name);
  return databaseUrl.replace(/\?.*/, () => bare.search);
}

/** The mode that `pg` takes a URL to have. */
function modeOf({ searchParams: given }: URL, env: Environment): string | undefined {
  const ssl = given.get('ssl') ?? '';
  const implied = ['sslrootcert', 'sslcert', 'sslkey'].some((name) => given.get(name));
  if (given.get('sslmode')) return given.get('sslmode') ?? undefined;
  if (implied || ['true', '1'].includes(ssl) || given.get('sslnegotiation') === 'direct')
    return 'verify-full';
  return { '0': 'disable', false: 'disable', 'no-verify': 'no-verify' }[ssl] ?? env.PGSSLMODE;
}

/**
 * The ways to connect, of which the next is tried if the server turns one down. Any `sslmode` but `disable` checks the
 * certificate and its name, unless `uselibpqcompat=true` gives each the meaning that it has to psql.
 */
export function tlsAttempts(url: URL, env: Environment = process.env): Tls[] {
  const mode = modeOf(url, env);
  if (mode && !MODES.includes(mode)) throw new Error(`sslmode is none of ${MODES.join(', ')}`);
  if (mode === 'disable') return [false];
  const isLibpq = url.searchParams.get('uselibpqcompat') === 'true';
  const pathOf = (name: string, usual: string): string | undefined => {
    const inHome = join(env.HOME ?? homedir(), '.postgresql', usual);
    const candidates = [url.searchParams.get(name), env[`PG${name.toUpperCase()}`]];
    return candidates.find(Boolean) ?? (isLibpq && existsSync(inHome) ? inHome : undefined);
  };
  const read = (path?: string): string | undefined => path && readFileSync(path, 'utf8');
  const root = pathOf('sslrootcert', 'root.crt');
  const ownRoot = root === 'system' ? undefined : read(root);
  const full: ConnectionOptions = {
    ca: ownRoot ?? [...getCACertificates('system'), ...getCACertificates('default')],
    cert: read(pathOf('sslcert', 'postgresql.crt')),
    key: read(pathOf('sslkey', 'postgresql.key')),
    passphrase: url.searchParams.get('sslpassword') ?? undefined,
  };
  const unchecked = { ...full, rejectUnauthorized: false };
  if (mode === 'no-verify') return [unchecked];
  // Unchecked TLS is no weaker than the plain connection that the server has just refused.
  if (!isLibpq && !mode && !root) return [false, unchecked];
  if (!isLibpq && !mode) return [false, full];
  // A public authority signs for anyone, so there the name is always checked.
  if (!isLibpq || mode === 'verify-full' || root === 'system') return [full];
  if (mode === 'verify-ca' && !ownRoot) throw new Error('sslmode=verify-ca needs sslrootcert');
  const lenient = ownRoot ? { ...full, checkServerIdentity: () => undefined } : unchecked;
  if (mode === 'allow') return [false, lenient];
  return mode === 'require' || mode === 'verify-ca' ? [lenient] : [lenient, false];
}
