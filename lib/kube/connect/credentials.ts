import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Agent, OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { type Cluster, KubeConfig, type User } from '@kubernetes/client-node';
import { isLoopback } from './addresses';
import { type PluginCredential, runPlugin } from './exec-plugin';
import type { ContextConfig } from './kubeconfig';
import { proxyFromEnvironment } from './proxy';

/** How often files are read again: a projected token or a certificate rotates well before it expires. */
const REREAD_AFTER = 60_000;
/** However often the server refuses or the plugin fails, it is run no more often than this. */
const RENEWAL_INTERVAL = 2_000;
const EXPIRY_MARGIN = 10_000;
const IDLE_SOCKETS = 16;

/** All that a request needs to reach the server and be known to it. */
export interface RestConfig {
  server: URL;
  agent: Agent;
  /** The name that the server's certificate must bear, if not its host's. */
  servername?: string;
  headers: OutgoingHttpHeaders;
  /** The impersonation that the kubeconfig asks for. */
  impersonation: OutgoingHttpHeaders;
  /** Differs between two configs if their credentials do. */
  fingerprint: string;
}

function clusterOf({ cluster }: ContextConfig): Cluster {
  const server = new URL(cluster.server);
  return {
    name: 'cluster',
    server: cluster.server,
    caData: cluster['certificate-authority-data'] ?? undefined,
    caFile: cluster['certificate-authority'] ?? undefined,
    // client-node allows plain HTTP only with this flag, and `kubectl proxy` is plain HTTP on loopback.
    skipTLSVerify:
      cluster['insecure-skip-tls-verify'] === true ||
      (server.protocol === 'http:' && isLoopback(server.hostname)),
    tlsServerName: cluster['tls-server-name'] ?? undefined,
    proxyUrl: cluster['proxy-url'] ?? proxyFromEnvironment(server),
  };
}

async function userOf({ user }: ContextConfig, plugin: PluginCredential = {}): Promise<User> {
  const encoded = (pem?: string): string | undefined => pem && Buffer.from(pem).toString('base64');
  const token = plugin.token ?? (user.tokenFile ? await readFile(user.tokenFile, 'utf8') : user.token);
  return {
    name: 'user',
    token: token?.trim(),
    certData: encoded(plugin.certificate) ?? user['client-certificate-data'] ?? undefined,
    keyData: encoded(plugin.key) ?? user['client-key-data'] ?? undefined,
    certFile: plugin.certificate ? undefined : (user['client-certificate'] ?? undefined),
    keyFile: plugin.key ? undefined : (user['client-key'] ?? undefined),
    username: user.username ?? undefined,
    password: user.password ?? undefined,
    authProvider: user['auth-provider'],
  };
}

function digest(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

export function impersonationOf(user: string, groups: readonly string[], uid?: string): OutgoingHttpHeaders {
  // Node sends headers as Latin-1, and the API server reads them as UTF-8.
  const bytes = (value: string): string => Buffer.from(value).toString('latin1');
  return {
    'impersonate-user': bytes(user),
    ...(groups.length > 0 && { 'impersonate-group': groups.map(bytes) }),
    ...(uid && { 'impersonate-uid': uid }),
  };
}

/** One context's credentials, renewed when they expire, rotate or are refused: one renewal at a time. */
export class Credentials {
  private current?: Promise<RestConfig>;
  private issued?: RestConfig;
  private obtainedAt = -Infinity;
  private validUntil = Infinity;
  private plugin?: PluginCredential;
  private config?: ContextConfig;
  private pool?: { identity: string; agent: Agent };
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
  }

  private async obtain(): Promise<RestConfig> {
    let lifetime = 0;
    this.issued = undefined;
    try {
      const config = this.latestConfig();
      if (!config.user.exec) this.plugin = undefined;
      else if (this.pluginLifetime() <= 0) {
        this.plugin = await runPlugin(config.user.exec, config.cluster, this.closed.signal);
      }
      this.issued = await this.passFor(config);
      // A credential that looks expired on arrival shows only that our clock is wrong: use it until refused.
      if (this.plugin && (this.plugin.expiresAt ?? Infinity) < Date.now()) this.plugin.expiresAt = undefined;
      lifetime = Math.min(REREAD_AFTER, this.plugin ? this.pluginLifetime() : Infinity);
      return this.issued;
    } finally {
      this.obtainedAt = performance.now();
      this.validUntil = Date.now() + Math.max(lifetime, RENEWAL_INTERVAL);
    }
  }

  private pluginLifetime(): number {
    return this.plugin ? (this.plugin.expiresAt ?? Infinity) - EXPIRY_MARGIN - Date.now() : 0;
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

  private async passFor(config: ContextConfig): Promise<RestConfig> {
    const cluster = clusterOf(config);
    const kubeConfig = new KubeConfig();
    kubeConfig.loadFromClusterAndUser(cluster, await userOf(config, this.plugin));
    const headers: OutgoingHttpHeaders = {};
    const options: RequestOptions = { headers };
    await kubeConfig.applyToHTTPSOptions(options);
    if (options.auth) headers.Authorization = `Basic ${Buffer.from(options.auth).toString('base64')}`;

    const identity = digest(cluster, options.ca, options.cert, options.key);
    if (this.pool?.identity !== identity) {
      // The old agent's sockets close as their requests end.
      if (this.pool) Object.assign(this.pool.agent, { keepAlive: false });
      const agent = Object.assign(options.agent as Agent, { keepAlive: true, maxFreeSockets: IDLE_SOCKETS });
      this.pool = { identity, agent };
    }
    const { as, 'as-groups': groups, 'as-uid': uid } = config.user;
    return {
      server: new URL(cluster.server),
      agent: this.pool.agent,
      servername: cluster.tlsServerName,
      headers,
      impersonation: as ? impersonationOf(as, groups ?? [], uid ?? undefined) : {},
      fingerprint: digest(identity, headers),
    };
  }
}
