import { createScanner, printParseErrorCode, visit } from 'jsonc-parser';
import { SyntaxFault, tooDeep } from './syntax-fault';

const CUT_SHORT = 'the JSON ends too early, so the file may be cut short';
const REASONS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: 'expected a name in double quotes',
  ColonExpected: "expected ':'",
  CommaExpected: "expected ',' or '}' or ']'",
  CloseBraceExpected: "expected '}'",
  CloseBracketExpected: "expected ']'",
  UnexpectedEndOfString: 'a string does not end on its line',
  InvalidUnicode: 'a string has a wrong escape',
  InvalidEscapeCharacter: 'a string has a wrong escape',
  InvalidCharacter: 'a string has a control character',
};

/** After the bracket that closes the one at `start`, or at the end of the text. */
function endOfDocument(text: string, start: number, maxNesting: number): number {
  const scanner = createScanner(text, true);
  scanner.setPosition(start);
  let depth = 0;
  do {
    scanner.scan();
    const at = scanner.getTokenOffset();
    if (text[at] === '{' || text[at] === '[') depth++;
    else if (text[at] === '}' || text[at] === ']') depth--;
    if (depth > maxNesting) throw tooDeep(at, maxNesting);
  } while (depth > 0 && scanner.getPosition() < text.length);
  return scanner.getPosition();
}

/** `JSON.parse` is several times faster, but does not say where a fault is. */
function parse(source: string, start: number): unknown {
  try {
    return JSON.parse(source);
  } catch (error) {
    const end = source.trimEnd().length;
    const onError: Parameters<typeof visit>[1]['onError'] = (code, offset, length) => {
      if (offset + length >= end && !/[}\]]/.test(source.charAt(offset)))
        throw new SyntaxFault(start + end, CUT_SHORT);
      throw new SyntaxFault(start + offset, REASONS[printParseErrorCode(code)] ?? 'expected a JSON value');
    };
    visit(source, { onError }, { disallowComments: true });
    throw error;
  }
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
    yield parse(source, at);
    at += source.length;
  }
}
