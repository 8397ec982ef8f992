import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { Problem } from '@/lib/model/errors/problem';

/** A user's file as text: UTF-8, or what its byte order mark says. `name` begins the `Problem` for any other bytes. */
export function decodeText(bytes: Uint8Array, name: string, status = 400): string {
  const refusal = (why: string): Problem => new Problem(status, `${name} ${why}. Save it as UTF-8.`);
  let text: string;
  try {
    text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw refusal('is not UTF-8, nor UTF-16 with a byte order mark');
  }
  if (text.includes('\0'))
    throw refusal('has zero bytes, so it is binary, UTF-32, or UTF-16 without a byte order mark');
  return text;
}
