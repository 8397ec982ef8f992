import { inRanges, isLoopback, isRange, withoutBrackets } from './addresses';

type Environment = Readonly<Record<string, string | undefined>>;

function exempts(entry: string, server: URL): boolean {
  const host = withoutBrackets(server.hostname);
  if (entry.includes('/')) return isRange(entry) && inRanges([entry])(host);
  const domain = entry.replace(/^\*?\./, '');
  const names = [host, `${server.hostname}:${server.port || '443'}`];
  return entry === '*' || names.some((name) => name === domain || name.endsWith(`.${domain}`));
}

/** The proxy that kubectl would take from HTTPS_PROXY and NO_PROXY when the kubeconfig names none. */
export function proxyFromEnvironment(server: URL, env: Environment = process.env): string | undefined {
  const proxy = env.HTTPS_PROXY ?? env.https_proxy;
  if (!proxy || server.protocol !== 'https:' || isLoopback(server.hostname)) return undefined;
  const exemptions = (env.NO_PROXY ?? env.no_proxy ?? '').toLowerCase().split(/[\s,]+/);
  if (exemptions.some((entry) => entry !== '' && exempts(entry, server))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
