// A document in brackets: JSON, or YAML in flow style, as `kubectl get -o kyaml` prints it.
// Its long lists are only measured here. The parsers then get one entry at a time.
import type { Steps } from '@/lib/async/steps';
import { isJson } from '@/lib/kube/connect/json';
import type { Budget } from '../limits';
import { Entries, excerptOf, type Found, LONG_LISTS, type Range } from './entries';
import { CUT_SHORT, parseJson } from './json';
import { checkSize, SyntaxFault, tooDeep } from './syntax-fault';
import { parseYaml } from './yaml';

const JSON_MARKS = /["[\]{},]/g;
const YAML_MARKS = /["[\]{},]|(?<=[\s[{,])['#]/g;
const LIST_KEY = new RegExp(`[\\s{,]["']?(${LONG_LISTS.join('|')})["']?\\s*:\\s*$`);
const KEY_LENGTH = 64;
const UNQUOTED_KEY = /^[\s[{]*\{\s*['#\w]/;

interface Value extends Range {
  lists?: List[];
}

/** Its range is what lies between its brackets. It has no key if it is the whole value. */
interface List extends Range {
  key?: string;
  entries: Value[];
}

/** After the string or comment that begins at `start`, or at the end of the text. */
function endOfText(text: string, start: number): number {
  const opener = text.charAt(start);
  const closer = opener === '#' ? '\n' : opener;
  for (let at = text.indexOf(closer, start + 1); at >= 0; at = text.indexOf(closer, at + 1)) {
    let backslashes = 0;
    while (opener === '"' && text[at - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

class Reader {
  constructor(
    private readonly text: string,
    private readonly isYaml: boolean,
    private readonly budget: Budget,
  ) {}

  /** A document ends with its closing bracket, and an entry before the comma or bracket that follows it. */
  *measure(start: number, outerDepth: number): Steps<Value> {
    const { text, budget } = this;
    const { limits } = budget;
    const marks = this.isYaml ? YAML_MARKS : JSON_MARKS;
    const value: Value = { start, end: start };
    let [depth, values, inLists] = [0, 1, 0];
    do {
      marks.lastIndex = value.end;
      if (!marks.test(text)) this.cutShort(value, inLists);
      const at = marks.lastIndex - 1;
      const mark = text.charAt(at);
      value.end = at + 1;
      if (depth === 0 && ',]}'.includes(mark)) {
        value.end = at;
        break;
      }
      if ('"\'#'.includes(mark)) value.end = endOfText(text, at);
      else if (mark === ']' || mark === '}') depth--;
      else {
        values++;
        if (mark !== ',' && outerDepth + ++depth > limits.nesting) throw tooDeep(at, limits.nesting);
        const key = mark === '[' && depth === 2 ? this.keyBefore(at, start) : undefined;
        if (mark === '[' && (depth === 1 || key)) {
          const list = { ...(yield* this.measureList(at + 1, outerDepth + depth)), key };
          (value.lists ??= []).push(list);
          inLists += list.end - list.start;
          value.end = list.end;
        }
      }
      checkSize(start, value.end - start - inLists, values, limits);
    } while (depth > 0 || outerDepth > 0);
    // YAML's values are counted as it is parsed.
    if (!this.isYaml) budget.count('values', values);
    return value;
  }

  parse(value: Value): unknown {
    const excerpt = excerptOf(this.text, value, value.lists);
    const parsed = this.isYaml ? parseYaml(excerpt, this.budget) : parseJson(excerpt);
    return (value.lists ?? []).reduce((whole, { key, entries }) => {
      const list = new Entries(() => entries.values().map((entry) => this.parse(entry)));
      if (key === undefined) return list;
      return isJson(whole) ? Object.assign(whole, { [key]: list }) : whole;
    }, parsed);
  }

  private keyBefore(at: number, start: number): string | undefined {
    return LIST_KEY.exec(this.text.slice(Math.max(start, at - KEY_LENGTH), at))?.[1];
  }

  private *measureList(start: number, depth: number): Steps<List> {
    const { text, budget } = this;
    const entries: Value[] = [];
    for (let at = start; ;) {
      budget.count('entries');
      const entry = yield* this.measure(at, depth);
      checkSize(at, entry.lists ? 0 : entry.end - at, 0, budget.limits);
      const isLast = text[entry.end] !== ',';
      if (!isLast || /^\s*[^\s#]/m.test(text.slice(at, entry.end))) entries.push(entry);
      if (isLast) return { start, end: entry.end, entries };
      at = entry.end + 1;
      yield;
    }
  }

  /** A fault further up, such as a lost quote, is the likelier cause, so it is looked for first. */
  private cutShort({ start, lists }: Value, inLists: number): never {
    const { text, isYaml } = this;
    if (!isYaml && text.length - start - inLists <= this.budget.limits.objectBytes)
      parseJson(excerptOf(text, { start, end: text.length }, lists), true);
    throw new SyntaxFault(text.trimEnd().length, isYaml ? CUT_SHORT.replace('JSON', 'YAML') : CUT_SHORT);
  }
}

export function isFlowYaml(text: string, start: number): boolean {
  return UNQUOTED_KEY.test(text.slice(start, start + 1024));
}

/** The document whose opening bracket is at `start`. */
export function* bracketedAt(text: string, start: number, budget: Budget): Steps<Found> {
  const reader = new Reader(text, isFlowYaml(text, start), budget);
  const measured = yield* reader.measure(start, 0);
  return { value: reader.parse(measured), end: measured.end };
}
