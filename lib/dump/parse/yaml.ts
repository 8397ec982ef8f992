import { CORE_SCHEMA, load, mergeTag, YAMLException } from 'js-yaml';
import type { Budget } from '../limits';
import type { Excerpt } from './entries';
import { checkSize, SyntaxFault, tooDeep } from './syntax-fault';

const SCHEMA = CORE_SCHEMA.withTags(mergeTag);
/** How many times its own length a text may grow to when its aliases are followed. */
const MAX_GROWTH = 20;
/** A support bundle puts this in place of what it redacts, where YAML would take it for an alias. */
const REDACTION = '***HIDDEN***';

/** Every value follows one of these marks. Those within strings are counted too. */
function mostValuesIn(source: string): number {
  const marks = /[,[{]|[-:?]\s/g;
  let count = 0;
  while (marks.test(source)) count++;
  return count;
}

/** Aliases share their value, so a few lines can stand for more than memory holds, or for a circle. */
function expandedValues(document: unknown, mostBytes: number): number | undefined {
  const pending = [document];
  for (let size = 0, count = 0; size <= mostBytes; count++) {
    if (pending.length === 0) return count;
    const value = pending.pop();
    if (typeof value === 'string') size += value.length;
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, child] of Object.entries(value)) {
      size += key.length + 1;
      pending.push(child);
    }
  }
  return undefined;
}

/** One YAML document, within the limits. */
export function parseYaml({ source, offsetOf }: Excerpt, budget: Budget): unknown {
  const { limits } = budget;
  const spend = (values: number): void => {
    checkSize(offsetOf(0), source.length, values, limits);
    budget.count('values', values);
  };
  spend(mostValuesIn(source));
  let document: unknown;
  try {
    // `json` allows a key twice, as is left where a bundle has redacted the addresses in keys.
    const options = { schema: SCHEMA, maxDepth: limits.nesting, json: true };
    document = load(source.replaceAll(REDACTION, '___HIDDEN___'), options);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = offsetOf(error.mark?.position ?? 0);
    if (error.reason.includes('maxDepth')) throw tooDeep(offset, limits.nesting);
    const tab = source.search(/^ *\t *[\w-]/m);
    if (tab >= 0)
      throw new SyntaxFault(offsetOf(tab), 'it is indented with a tab, which YAML does not allow');
    // The reason for an unknown tag or alias ends with its text, which may be a password.
    throw new SyntaxFault(offset, error.reason.replace(/\s*["!].*|:.*/s, ''));
  }
  if (/[\s[,]&[^\s&]/.test(source)) {
    const values = expandedValues(document, Math.min(source.length * MAX_GROWTH, limits.objectBytes));
    if (values === undefined)
      throw new SyntaxFault(offsetOf(0), `its aliases expand past the limit of ${MAX_GROWTH} times its size`);
    spend(values);
  }
  // The parser's strings are views of the whole text, Secrets' values included, and one that is kept would keep it.
  return structuredClone(document);
}
