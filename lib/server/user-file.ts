import { readFileSync } from 'node:fs';
import { decodeText } from '@/lib/model/encoding';
import { messageOf, Problem } from '@/lib/model/errors/problem';

/** The text of the file that a flag names. Throws a `Problem`. */
export function readUserFile(file: string, flag: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (cause) {
    throw new Problem(400, `The ${flag} file ${file} cannot be read: ${messageOf(cause)}`, { cause });
  }
  return decodeText(bytes, `The ${flag} file ${file}`);
}
