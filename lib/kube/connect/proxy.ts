import { isIP } from 'node:net';
import { inRanges, isLoopback, isRange, withoutBrackets } from './addresses';

type Environment = Readonly<Record<string, string | undefined>>;

/** An empty variable is an unset one. */
function variable(env: Environment, name: string): string | undefined {
  return [env[name], env[name.toLowerCase()]].find(Boolean);
}

function exempts(entry: string, server: URL): boolean {
  const host = withoutBrackets(server.hostname);
  if (entry === '*') return true;
  if (isRange(entry)) return inRanges([entry])(host);
  const [, name = '', port] = /^(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  if (port && port !== (server.port || (server.protocol === 'https:' ? '443' : '80'))) return false;
  if (isIP(withoutBrackets(name))) return inRanges([withoutBrackets(name)])(host);
  if (isIP(host) || name === '') return false;
  // With a leading dot it is for subdomains alone.
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

/** Follows Go's `httpproxy`, by which kubectl reads HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
export function proxyFromEnvironment(server: URL, env: Environment = process.env): string | undefined {
  const proxy = variable(env, server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  if (!proxy || isLoopback(server.hostname)) return undefined;
  const exemptions = (variable(env, 'NO_PROXY') ?? '').toLowerCase().split(/[\s,]+/);
  if (exemptions.some((entry) => exempts(entry, server))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
