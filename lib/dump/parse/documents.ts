import type { Steps } from '@/lib/async/steps';
import { Problem } from '@/lib/model/errors/problem';
import { type Budget, tooLarge } from '../limits';
import { bracketedAt, isFlowYaml } from './bracketed';
import { beginsIndented, indentedAt, lineFrom } from './indented';
import { LOG_END, LOG_START } from './plain-text';
import { SyntaxFault } from './syntax-fault';

/** A prompt may begin with a bracket too, but not with a key or another bracket after it. */
const BRACKETED = /^(?:\{\s*(?:["'}#]|[\w.-]+:\s|$)|\[\s*(?:[{[\]]|$))/;
/** What separates documents, and comments. */
const SEPARATOR = /^(?:---+(?=\s*$|\s+[{[#])|\.\.\.$|,|#.*|%YAML.*)/;
const REST_OF_BRACKETED = /^\s*(?:[}\]]|,\s*["}\]])/;
const LOOKED_AT = 1024;

function* walk(
  text: string,
  path: string,
  budget: Budget,
  take: (document: unknown) => Steps,
): Steps<number> {
  const { yamlBytes } = budget.limits;
  let [strayLines, yamlRead] = [0, 0];
  const visible = /\S/g;
  for (let from = 0; ;) {
    visible.lastIndex = from;
    if (!visible.test(text)) return strayLines;
    const at = visible.lastIndex - 1;
    const ahead = text.slice(at, at + LOOKED_AT);
    const isBracketed = BRACKETED.test(ahead);
    // Many bracketed documents may share a line, so the end of theirs is not looked for.
    const line = isBracketed || ahead.startsWith(',') ? undefined : lineFrom(text, from);
    const separator = SEPARATOR.exec(line?.head ?? ahead)?.[0];
    yield;
    if (separator) {
      budget.count('lines');
      from = line && separator === line.head ? line.end : at + separator.length;
    } else if (line && !beginsIndented(line)) {
      const logEnd = ahead.startsWith(LOG_START) ? text.indexOf(LOG_END, at) : undefined;
      if (logEnd === -1) throw new SyntaxFault(at, 'this log never ends, so the file may be cut short');
      from = logEnd ?? line.end;
      budget.count('lines');
      strayLines++;
    } else {
      budget.count('entries');
      const { value, end } = yield* line ? indentedAt(text, line, budget) : bracketedAt(text, at, budget);
      if ((line || isFlowYaml(text, at)) && (yamlRead += end - at) > yamlBytes)
        throw tooLarge(`The YAML in ${path}`, yamlBytes);
      const rest = line ? null : REST_OF_BRACKETED.exec(text.slice(end, end + LOOKED_AT));
      if (rest)
        throw new SyntaxFault(
          end + rest[0].trimEnd().length,
          'this belongs to no document: a bracket is too many, or the top of the file is cut off',
        );
      yield* take(value);
      from = end;
    }
  }
}

/**
 * Gives `take` each JSON or YAML document of a text, and returns how many other lines it passed over. A document
 * begins with a bracket or a field, and ends with its closing bracket or before the first line that is no part of it.
 */
export function* readDocuments(
  text: string,
  path: string,
  budget: Budget,
  take: (document: unknown) => Steps,
): Steps<number> {
  try {
    return yield* walk(text, path, budget, take);
  } catch (error) {
    if (!(error instanceof SyntaxFault)) throw error;
    throw new Problem(error.status, `${path}, line ${error.lineIn(text)}: ${error.message}.`);
  }
}
