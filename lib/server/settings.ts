import { isLoopback } from '@/lib/kube/connect/addresses';
import type { KeepingOptions } from '@/lib/model/actions/manifest';
import { Problem } from '@/lib/model/errors/problem';
import type { HistoryOptions } from '@/lib/model/history/deletion';

// Each field is the flag of the same name; lib/cli describes them. Durations are in milliseconds.

export interface SourceOptions {
  kubeconfig?: string;
  context?: string[];
  namespace?: string[];
  excludeKind?: string[];
  from?: string[];
  whole?: boolean;
  stuckAfter: number;
  config?: string;
}

export interface Settings extends SourceOptions, KeepingOptions, HistoryOptions {
  host: string;
  port: number;
  publicUrl?: string;
  notifyUrl?: string;
  clusterName?: string;
  allowedHost?: string[];
  readOnly: boolean;
  dataDir?: string;
  databaseUrl?: string;
  auditLog?: string;
  auditToken?: string;
  rateLimit?: number;
  maxStreams: number;
  logFormat?: 'json' | 'text';
  logLevel: string;
  auth: 'none' | 'proxy' | 'oidc';
  insecureNoAuth: boolean;
  trustedProxy?: string[];
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcClientSecret?: string;
  oidcScopes: string;
  oidcUsernameClaim: string;
  oidcGroupsClaim: string;
  sessionSecret?: string;
  sessionTtl: number;
  userPrefix?: string;
  groupPrefix?: string;
  adminGroup?: string[];
}

export function checkSource({ from, whole }: SourceOptions): void {
  if (whole && !from) throw new Problem(400, '--whole has no effect without --from.');
}

function oidcMistake(settings: Settings): string | undefined {
  const missing = Object.entries({
    '--oidc-issuer': settings.oidcIssuer,
    '--oidc-client-id': settings.oidcClientId,
    '--public-url': settings.publicUrl,
    '--session-secret': settings.sessionSecret,
  }).flatMap(([flag, value]) => (value ? [] : flag));
  if (missing.length > 0) return `--auth oidc also needs ${missing.join(', ')}.`;
  if ((settings.sessionSecret ?? '').length < 32) {
    return '--session-secret needs 32 characters or more. Make one with `openssl rand -hex 32`.';
  }
  return settings.sessionTtl < 1000 ? '--session-ttl must be at least 1s.' : undefined;
}

function auditMistake({ auditLog, auditToken, from, history, context = [] }: Settings): string | undefined {
  const flag = auditLog === undefined ? auditToken !== undefined && '--audit-token' : '--audit-log';
  if (flag && from) return `${flag} has no effect with --from: a dump has no history.`;
  if (flag && history === 0) return `${flag} has no effect with --history 0.`;
  if (auditToken !== undefined && !/^[!-~]+$/.test(auditToken))
    return '--audit-token takes letters, digits and punctuation, without spaces. Make one with `openssl rand -hex 32`.';
  return auditLog !== undefined && context.length > 1
    ? '--audit-log is of one cluster. Give --context once, or use --audit-token.'
    : undefined;
}

function mistakeIn(settings: Settings): string | undefined {
  // The URLs are not repeated, as Commander would: they hold secrets.
  if (settings.databaseUrl !== undefined && !/^postgres(ql)?:\/\//.test(settings.databaseUrl)) {
    return '--database-url must begin with postgres:// or postgresql://.';
  }
  if (settings.notifyUrl !== undefined && !/^https?:$/.test(URL.parse(settings.notifyUrl)?.protocol ?? ''))
    return '--notify-url must be a URL that begins with https:// or http://.';
  if (settings.clusterName !== undefined && (settings.context?.length ?? 0) > 1)
    return '--cluster-name names one cluster, so give --context at most once.';
  if (settings.oidcIssuer && settings.auth !== 'oidc')
    return '--oidc-issuer has no effect without --auth oidc.';
  switch (settings.auth) {
    case 'oidc':
      return oidcMistake(settings);
    case 'proxy':
      return settings.trustedProxy
        ? undefined
        : '--auth proxy needs --trusted-proxy: the addresses whose identity headers are believed.';
    case 'none':
      if (settings.trustedProxy) return '--trusted-proxy has no effect without --auth proxy.';
      if (isLoopback(settings.host) || settings.insecureNoAuth) return undefined;
      return (
        `--host ${settings.host} would let anyone who can reach it act with your cluster credentials. ` +
        'Use --auth oidc or --auth proxy, or accept that with --insecure-no-auth.'
      );
  }
}

/** Refuses flags that are each valid but do not work together. */
export function checkSettings(settings: Settings): void {
  checkSource(settings);
  const mistake = mistakeIn(settings) ?? auditMistake(settings);
  if (mistake) throw new Problem(400, mistake);
}
