import { messageOf } from '@/lib/model/errors/problem';
import { SyntaxFault, tooDeep } from './syntax-fault';

/** Strings, to be passed over, and whatever follows a place where a value must begin but is none. */
const STRING_OR_NON_VALUE = /"[^"\\]*(?:\\.[^"\\]*)*"|(?:[:,]|\[(?!\s*\]))\s*(?![\s"[{\d-]|true|false|null)/g;

/** After the quote that ends the string that begins at `start`, or at the end of the text. */
function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

/** After the bracket that closes the one at `start`, or at the end of the text. */
function endOfDocument(text: string, start: number, maxNesting: number): number {
  const marks = /["[\]{}]/g;
  marks.lastIndex = start;
  let depth = 0;
  while (marks.test(text)) {
    const at = marks.lastIndex - 1;
    const mark = text[at];
    if (mark === '"') marks.lastIndex = endOfString(text, at);
    else depth += mark === '{' || mark === '[' ? 1 : -1;
    if (depth > maxNesting) throw tooDeep(at, maxNesting);
    if (depth === 0) return at + 1;
  }
  return text.length;
}

/** V8 gives a position for most faults. For a missing value it gives an excerpt instead, which must not be shown. */
function faultIn(source: string, message: string): { offset: number; reason: string } {
  const [, reason, position] = /^([^"]*(?:'"'[^"]*)?) in JSON at position (\d+)/.exec(message) ?? [];
  const end = source.trimEnd().length;
  if (message.startsWith('Unexpected end') || Number(position) >= end) {
    return { offset: end, reason: 'the JSON ends too early, so the file may be cut short' };
  }
  if (reason) return { offset: Number(position), reason: reason.charAt(0).toLowerCase() + reason.slice(1) };
  const stray = source.matchAll(STRING_OR_NON_VALUE).find(([match]) => !match.startsWith('"'));
  return { offset: stray ? stray.index + stray[0].length : end, reason: 'expected a JSON value' };
}

/** Each of the JSON objects and arrays that follow one another from `start` on. */
export function* jsonDocuments(text: string, start: number, maxNesting: number): Generator {
  const between = /[\s,]*(?:---\s*)*/y;
  for (let at = start; ;) {
    between.lastIndex = at;
    between.test(text);
    at = between.lastIndex;
    if (at === text.length) return;
    if (text[at] !== '{' && text[at] !== '[') throw new SyntaxFault(at, 'expected a JSON object or the end');
    const source = text.slice(at, endOfDocument(text, at, maxNesting));
    try {
      yield JSON.parse(source);
    } catch (error) {
      const { offset, reason } = faultIn(source, messageOf(error));
      throw new SyntaxFault(at + offset, reason);
    }
    at += source.length;
  }
}
