import { expect, test } from 'vitest';
import { decodeText } from './encoding';

const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from('café')],
  ['UTF-8 with a mark', Buffer.from('\ufeffcafé')],
  ['UTF-16 from PowerShell', utf16('\ufeffcafé')],
  ['big-endian UTF-16', utf16('\ufeffcafé').swap16()],
])('%s is read', (_, bytes) => expect(decodeText(bytes, 'a.yaml')).toBe('café'));

test.each([
  ['UTF-16 without a mark', utf16('kind'), /^a\.yaml .*UTF-16 without a byte order mark/],
  ['UTF-32', Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]), /UTF-32/],
  ['UTF-16 appended to UTF-8', Buffer.concat([Buffer.from('a\n'), utf16('b\n')]), /zero bytes/],
  ['a Windows code page', Buffer.from('café', 'latin1'), /^a\.yaml is not UTF-8/],
])('%s is refused with its cause', (_, bytes, cause) => {
  expect(() => decodeText(bytes, 'a.yaml')).toThrow(cause);
});
