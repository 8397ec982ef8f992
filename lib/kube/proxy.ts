import { BlockList, isIP } from 'node:net';

type Environment = Readonly<Record<string, string | undefined>>;

function hostOf(server: URL): string {
  return server.hostname.replace(/^\[|\]$/g, '');
}

export function isLoopback(server: URL): boolean {
  return /^(localhost|127(\.\d+){3}|::1)$/.test(hostOf(server));
}

function isInSubnet(host: string, subnet: string): boolean {
  const [network = '', bits = ''] = subnet.split('/');
  const version = isIP(network);
  if (version === 0 || version !== isIP(host) || !(Number(bits) <= (version === 4 ? 32 : 128))) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, Math.abs(Math.trunc(Number(bits))), family);
  return list.check(host, family);
}

function exempts(entry: string, server: URL): boolean {
  const host = hostOf(server);
  if (entry.includes('/')) return isInSubnet(host, entry);
  const domain = entry.replace(/^\*?\./, '');
  const names = [host, `${server.hostname}:${server.port || '443'}`];
  return entry === '*' || names.some((name) => name === domain || name.endsWith(`.${domain}`));
}

/** The proxy that kubectl would take from HTTPS_PROXY and NO_PROXY when the kubeconfig names none. */
export function proxyFromEnvironment(server: URL, env: Environment = process.env): string | undefined {
  const proxy = env.HTTPS_PROXY ?? env.https_proxy;
  if (!proxy || server.protocol !== 'https:' || isLoopback(server)) return undefined;
  const exemptions = (env.NO_PROXY ?? env.no_proxy ?? '').toLowerCase().split(/[\s,]+/);
  if (exemptions.some((entry) => entry !== '' && exempts(entry, server))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
