import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Agent, OutgoingHttpHeaders } from 'node:http';
import { messageOf, Problem } from '@/lib/model/errors/problem';
import { createAgent, type Route } from './agent';
import { type PluginCredential, runPlugin } from './exec-plugin';
import { impersonationOf } from './impersonation';
import type { ContextConfig } from './kubeconfig';
import type { UserEntry } from './kubeconfig-file';
import { Multiplexer } from './multiplexer';
import { oidcCredential, type OidcTokens } from './oidc-provider';
import { pemOf } from './pem';
import { proxyFromEnvironment } from './proxy';
import { saveTokens } from './save-tokens';

/** How often files are read again: a projected token or a certificate rotates well before it expires. */
const REREAD_AFTER = 60_000;
/** However often the server refuses or the plugin fails, it is run no more often than this. */
const RENEWAL_INTERVAL = 2_000;
const EXPIRY_MARGIN = 10_000;

/** What is shown to the API server. Certificates and keys are PEM. */
export interface Credential {
  token?: string;
  /** `name:password`. */
  basic?: string;
  cert?: string;
  key?: string;
  renewAt?: number;
  /** The user that the kubeconfig impersonates. */
  as?: string;
}

/** All that a request needs to reach the server and be known to it. */
export interface RestConfig {
  server: URL;
  agent: Agent;
  multiplexer: Multiplexer;
  credential: Credential;
  headers: OutgoingHttpHeaders;
  /** The impersonation that the kubeconfig asks for. */
  impersonation: OutgoingHttpHeaders;
  compresses: boolean;
  /** Differs between two configs if their credentials do. */
  fingerprint: string;
}

interface Pool extends Pick<RestConfig, 'server' | 'agent' | 'multiplexer'> {
  identity: string;
}

/** The file wins, and the token beside it stands in while the file cannot be read. */
async function tokenOf({ token, tokenFile }: UserEntry): Promise<string | undefined> {
  if (!tokenFile) return token;
  try {
    return (await readFile(tokenFile, 'utf8')).trim() || token;
  } catch (error) {
    if (token) return token;
    throw error;
  }
}

async function storedCredential(user: UserEntry): Promise<Credential> {
  const cert = pemOf(user['client-certificate-data'], user['client-certificate']);
  return {
    token: await tokenOf(user),
    basic: user.username && `${user.username}:${user.password ?? ''}`,
    cert,
    key: cert && pemOf(user['client-key-data'], user['client-key']),
  };
}

async function providedCredential({ user, providerHome }: ContextConfig): Promise<Credential> {
  const provider = user['auth-provider'];
  if (!provider) return {};
  if (provider.name !== 'oidc') {
    // Few need it, and it is slow to load.
    const { legacyToken } = await import('./legacy-provider');
    return { token: await legacyToken(provider) };
  }
  const save = async (tokens: OidcTokens): Promise<void> => {
    if (!providerHome) return;
    await saveTokens(providerHome.file, providerHome.userName, tokens).catch((error: unknown) => {
      process.emitWarning(
        `The refreshed tokens are kept in memory only, not in ${providerHome.file}: ${messageOf(error)}`,
      );
    });
  };
  return oidcCredential(provider.config ?? {}, save);
}

function routeOf({ cluster }: ContextConfig, { cert, key }: Credential): Route {
  const server = new URL(cluster.server);
  return {
    server,
    proxy: cluster['proxy-url'] ?? proxyFromEnvironment(server),
    ca: pemOf(cluster['certificate-authority-data'], cluster['certificate-authority']),
    insecure: cluster['insecure-skip-tls-verify'],
    serverName: cluster['tls-server-name'],
    cert,
    key,
  };
}

function headersOf({ token, basic }: Credential): OutgoingHttpHeaders {
  if (token) return { authorization: `Bearer ${token.trim()}` };
  return basic ? { authorization: `Basic ${Buffer.from(basic).toString('base64')}` } : {};
}

function digest(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/** One context's credentials, renewed when they expire, rotate or are refused: one renewal at a time. */
export class Credentials {
  private current?: Promise<RestConfig>;
  private issued?: RestConfig;
  private obtainedAt = -Infinity;
  private validUntil = Infinity;
  private plugin?: PluginCredential & { source: string; renewAt: number };
  private config?: ContextConfig;
  private pool?: Pool;
  private readonly closed = new AbortController();

  constructor(private readonly readContext: () => ContextConfig) {}

  restConfig(): Promise<RestConfig> {
    if (!this.current || Date.now() >= this.validUntil) {
      this.validUntil = Infinity;
      this.current = this.obtain();
    }
    return this.current;
  }

  /** After a 401: the config to try next, which may be no different. */
  renew(refused: RestConfig): Promise<RestConfig> {
    if (this.issued === refused && performance.now() - this.obtainedAt >= RENEWAL_INTERVAL) {
      this.issued = this.plugin = this.current = undefined;
    }
    return this.restConfig();
  }

  close(): void {
    this.closed.abort();
    this.pool?.agent.destroy();
    this.pool?.multiplexer.close();
  }

  private async obtain(): Promise<RestConfig> {
    let lifetime = 0;
    this.issued = undefined;
    try {
      const config = this.latestConfig();
      const credential = await this.credentialFor(config);
      this.issued = this.restConfigFor(config, credential);
      lifetime = Math.min(REREAD_AFTER, (credential.renewAt ?? Infinity) - Date.now());
      return this.issued;
    } finally {
      this.obtainedAt = performance.now();
      this.validUntil = Date.now() + Math.max(lifetime, RENEWAL_INTERVAL);
    }
  }

  /** In client-go's order. Nothing goes over plain HTTP, and a plugin is asked only if the file itself has nothing. */
  private async credentialFor(config: ContextConfig): Promise<Credential> {
    const { user, cluster } = config;
    if (!cluster.server.startsWith('https:')) return {};
    const stored = await storedCredential(user);
    if (stored.token ?? stored.basic) return stored;
    if (!user.exec || stored.cert) return { ...stored, ...(await providedCredential(config)) };
    const source = digest(user.exec, cluster);
    if (this.plugin?.source !== source || this.plugin.renewAt <= Date.now()) {
      const { expiresAt = Infinity, ...given } = await runPlugin(user.exec, cluster, this.closed.signal);
      // A credential that looks expired on arrival shows only that our clock is wrong: use it until refused.
      this.plugin = {
        ...given,
        source,
        renewAt: expiresAt < Date.now() ? Infinity : expiresAt - EXPIRY_MARGIN,
      };
    }
    return this.plugin;
  }

  /** Never follows a context to another server: what is on the screen and what is written to must be one cluster. */
  private latestConfig(): ContextConfig {
    if (!this.config) return (this.config = this.readContext());
    try {
      const latest = this.readContext();
      if (latest.cluster.server === this.config.cluster.server) this.config = latest;
    } catch {
      // The file is being rewritten, or the context was removed. The last credentials may still work.
    }
    return this.config;
  }

  private restConfigFor(config: ContextConfig, credential: Credential): RestConfig {
    const { identity, ...pool } = this.poolFor(config, credential);
    const { as: user, 'as-groups': groups, 'as-uid': uid, 'as-user-extra': extra } = config.user;
    const headers = headersOf(credential);
    return {
      ...pool,
      credential: { ...credential, as: user },
      headers,
      impersonation: user
        ? impersonationOf({ user, groups: groups ?? [], uid, extra: extra ?? undefined })
        : {},
      compresses: !config.cluster['disable-compression'],
      fingerprint: digest(identity, headers),
    };
  }

  private poolFor(config: ContextConfig, credential: Credential): Pool {
    try {
      const route = routeOf(config, credential);
      const identity = digest(route);
      if (this.pool?.identity === identity) return this.pool;
      const agent = createAgent(route);
      // The old connections close as their requests end.
      if (this.pool) Object.assign(this.pool.agent, { keepAlive: false });
      return (this.pool = {
        identity,
        agent,
        multiplexer: new Multiplexer(route, agent),
        server: route.server,
      });
    } catch (cause) {
      throw new Problem(500, `A certificate, key or proxy cannot be used: ${messageOf(cause)}.`, { cause });
    }
  }
}
