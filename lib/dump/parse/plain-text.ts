import { stripVTControlCharacters } from 'node:util';
import { decodeText } from '@/lib/model/encoding';

/** `kubectl cluster-info dump` prints each container's log between its lists. */
export const LOG_START = '==== START logs for ';
export const LOG_END = '==== END logs for ';
const [NEWLINE, SPACE] = [0x0a, 0x20];
/** A replacement takes memory for each match, so a long text is cleaned in parts. */
const PART_LENGTH = 2 ** 20;

/** A log may hold any bytes, so it is blanked before the file is decoded. */
function blankLogs(bytes: Buffer): void {
  for (let at = bytes.indexOf(LOG_START); at >= 0; at = bytes.indexOf(LOG_START, at)) {
    const end = bytes.indexOf(LOG_END, at);
    if (end < 0) return;
    for (at += LOG_START.length; at < end; at++) if (bytes[at] !== NEWLINE) bytes[at] = SPACE;
  }
}

function cleanParts(text: string): Buffer[] {
  const parts: Buffer[] = [];
  for (let start = 0; start < text.length;) {
    // No escape, line end or character is split after one of these.
    const end =
      start + PART_LENGTH + text.slice(start + PART_LENGTH, start + 2 * PART_LENGTH).search(/[\n,]/) + 1;
    const part = stripVTControlCharacters(text.slice(start, end));
    parts.push(
      Buffer.from(
        part
          .replace(/\r{1,2}\n|\r/g, '\n')
          .replaceAll('\ufeff', '')
          .replaceAll('\u00a0', ' '),
      ),
    );
    start = end;
  }
  return parts;
}

/**
 * Without colours, carriage returns, the marks that joining files leaves, or the no-break spaces of a web page.
 * The line numbers stay as they were.
 */
export function plainText(bytes: Buffer, path: string): string {
  blankLogs(bytes);
  let text = decodeText(bytes, path, 422);
  if (!['\x1b', '\r', '\ufeff', '\u00a0'].some((mark) => text.includes(mark))) return text;
  const parts = cleanParts(text);
  // So that the heap never holds both texts.
  text = '';
  return Buffer.concat(parts).toString();
}
