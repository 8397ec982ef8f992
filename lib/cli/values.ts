import { isIP } from 'node:net';
import { InvalidArgumentError } from 'commander';
import { isLoopback, isRange, withoutBrackets } from '@/lib/kube/connect/addresses';

// Parsers for the values of flags. Commander names the flag and the value before each message.

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION_PART = /(\d+(?:\.\d+)?)(ms|[smhd])/g;

/** Go's notation, with days too, in milliseconds. */
export function duration(text: string): number {
  if (text === '0') return 0;
  if (text === '' || text.replace(DURATION_PART, '') !== '') {
    throw new InvalidArgumentError('Give a duration with its unit, such as 30s, 5m or 1h30m.');
  }
  return [...text.matchAll(DURATION_PART)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNITS[unit] ?? 0),
    0,
  );
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** For a flag that may be repeated, and whose value may hold a comma, as a context's or a group's name may. */
export function repeated(text: string, earlier: string[] = []): string[] {
  if (text === '') throw new InvalidArgumentError('It may not be empty.');
  return [...new Set([...earlier, text])];
}

/** As `repeated`, but its variable holds one value, commas and all. */
export function path(text: string, earlier?: string[]): string[] {
  return repeated(text, earlier);
}

/** For a flag that may be repeated, or be given several values with commas. */
export function several(parse = (text: string) => text): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) =>
    text.split(',').reduce((all, item) => repeated(parse(item.trim()), all), earlier);
}

export function namespaceName(text: string): string {
  if (/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(text)) return text;
  throw new InvalidArgumentError('A namespace has up to 63 lower-case letters, digits and hyphens.');
}

export function clusterName(text: string): string {
  if (/^\w[\w.:@-]{0,99}$/.test(text)) return text;
  throw new InvalidArgumentError('Give up to 100 letters, digits and the marks . : @ - _, such as prod-eu.');
}

export function cidr(text: string): string {
  if (isRange(text)) return text;
  throw new InvalidArgumentError('Give an address or a range, such as 127.0.0.1 or 10.0.0.0/8.');
}

export function hostName(text: string): string {
  const bare = withoutBrackets(text).toLowerCase();
  if (isIP(bare) || /^[\w.-]+$/.test(bare)) return bare;
  throw new InvalidArgumentError('Give a host name or an address, without a scheme or a port.');
}

function webUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.search && !url.hash) return url;
  throw new InvalidArgumentError('Give a URL such as https://ownerscope.example.com.');
}

export function origin(text: string): string {
  const url = webUrl(text);
  if (url.pathname === '/') return url.origin;
  throw new InvalidArgumentError('Ownerscope is served at the root of its host, so the URL takes no path.');
}

export function issuerUrl(text: string): string {
  const { protocol, hostname } = webUrl(text);
  if (protocol === 'https:' || isLoopback(hostname)) return text;
  throw new InvalidArgumentError('An issuer needs https, unless it is on loopback.');
}
