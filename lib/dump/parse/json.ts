import { parse, type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import type { Excerpt } from './entries';
import { SyntaxFault } from './syntax-fault';

export const CUT_SHORT = 'the JSON ends too early, so the file may be cut short';
const REASONS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  PropertyNameExpected: 'expected a name in double quotes',
  ColonExpected: "expected ':'",
  CommaExpected: "expected ',' or '}' or ']'",
  EndOfFileExpected: "expected ',' or ']'",
  CloseBraceExpected: "expected '}'",
  CloseBracketExpected: "expected ']'",
  InvalidCommentToken: 'JSON has no comments',
  UnexpectedEndOfString: 'a string does not end on its line',
  InvalidUnicode: 'a string has a wrong escape',
  InvalidEscapeCharacter: 'a string has a wrong escape',
  InvalidCharacter: 'a string has a control character',
};
/** kubectl reads a trailing comma too. */
const OPTIONS = { disallowComments: true, allowTrailingComma: true };
/** The parser that gives positions can take 32 bytes of heap for each character. */
const SEARCHED_BYTES = 4 * 2 ** 20;

/** `JSON.parse` is several times faster, but does not say where a fault is. `isCut`: the file ends with the excerpt. */
export function parseJson({ source, offsetOf }: Excerpt, isCut = false): unknown {
  try {
    return JSON.parse(source);
  } catch {
    if (source.length > SEARCHED_BYTES)
      throw new SyntaxFault(offsetOf(0), isCut ? CUT_SHORT : 'what begins here is not valid JSON');
  }
  const end = source.trimEnd().length;
  const onError = (code: ParseErrorCode, offset: number, length: number): never => {
    if (isCut && offset + length >= end) throw new SyntaxFault(offsetOf(end), CUT_SHORT);
    throw new SyntaxFault(offsetOf(offset), REASONS[printParseErrorCode(code)] ?? 'expected a JSON value');
  };
  visit(source, { onError }, OPTIONS);
  // Its strings are views of the whole text, as in `parseYaml`.
  return structuredClone(parse(source, [], OPTIONS));
}
