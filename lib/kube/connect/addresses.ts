import { BlockList, isIP } from 'node:net';

/** An address, or an address with the length of its prefix. */
export function isRange(text: string): boolean {
  const [, address = '', bits = '0'] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

/** A test for addresses in any of the ranges. An IPv4 range also covers its IPv6-mapped form. */
export function inRanges(ranges: readonly string[]): (address: string) => boolean {
  const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
  const list = new BlockList();
  for (const range of ranges) {
    const [address = '', bits] = range.split('/');
    if (bits === undefined) list.addAddress(address, familyOf(address));
    else list.addSubnet(address, Number(bits), familyOf(address));
  }
  return (address) => isIP(address) !== 0 && list.check(address, familyOf(address));
}

/** A URL writes an IPv6 address in brackets. */
export function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

const isLoopbackAddress = inRanges(['127.0.0.0/8', '::1']);

export function isLoopback(host: string): boolean {
  return host === 'localhost' || isLoopbackAddress(withoutBrackets(host));
}
