import { stripVTControlCharacters } from 'node:util';
import { encodingOf } from '@/lib/model/encoding';

/** Plain text with the same line numbers: no byte order marks, colours, carriage returns or padding. */
export function decode(bytes: Uint8Array): string {
  const text = new TextDecoder(encodingOf(bytes))
    .decode(bytes)
    .replace(/\r{1,2}\n|\r/g, '\n')
    .replaceAll('\ufeff', '')
    .replaceAll('\0', '')
    .replaceAll('\x1a', '');
  return text.includes('\x1b') ? stripVTControlCharacters(text) : text;
}
