// A YAML document in block style, as `kubectl get -o yaml` prints it.
// Its `items` are only measured here. The parser then gets one entry at a time.
import type { Steps } from '@/lib/async/steps';
import { isJson, text as textOf } from '@/lib/kube/connect/json';
import type { Budget } from '../limits';
import { Entries, excerptOf, type Found, type Range } from './entries';
import { checkSize, SyntaxFault } from './syntax-fault';
import { parseYaml } from './yaml';

/** A field of an object begins in lower case. */
const FIELD = /^["']?([a-z][\w.-]*|<<)["']? *:(?:\s|$)/;
/** It begins like a field, and goes on as no YAML value does: `bash: kubectl: command not found`. */
const PROSE = /^\S+ +(?:[^\s"'[{&#|>][^#]*:(?:\s|$)|(["'])[^"'\\]*\1 +\w|[*`@%]\S* +\w)/;
const DASH = /^-(?:\s|$)/;
const ANY_FIELD = /^(?:- +)?["']?[\w./-]+["']?:(?:\s|$)/;
const OBJECT_KEYS = ['apiVersion', 'kind', 'metadata', 'items'];
/** The start of a line says what it is. */
const LOOKED_AT = 512;
const NARROWEST_TERMINAL = 72;
const MOST_WRAPPED_LINES = 1000;

interface Line extends Range {
  indent: number;
  /** Its first characters after the indentation. */
  head: string;
}

/** The first line from `from` on that is not blank. */
export function lineFrom(text: string, from: number): Line | undefined {
  const visible = /\S/g;
  visible.lastIndex = from;
  if (!visible.test(text)) return undefined;
  const at = visible.lastIndex - 1;
  const start = from + text.slice(from, at).lastIndexOf('\n') + 1;
  const newline = text.indexOf('\n', at);
  const end = newline < 0 ? text.length : newline;
  return { start, end, indent: at - start, head: text.slice(at, Math.min(end, at + LOOKED_AT)) };
}

function keyOf(head: string): string | undefined {
  return PROSE.test(head) ? undefined : FIELD.exec(head)?.[1];
}

/** Indented text is often part of other output, so there a document must begin as an object does. */
export function beginsIndented({ head, indent }: Line): boolean {
  const key = keyOf(head.replace(/^- +/, ''));
  return key !== undefined && (indent === 0 || OBJECT_KEYS.includes(key));
}

/** Whether the fields go on after the stray line, as when a terminal has wrapped the line before it. */
function isInterrupted(text: string, last: Line, stray: Line, margin: number, isList: boolean): boolean {
  if (/^[{[]\s*$/.test(stray.head)) return false;
  let line: Line | undefined = stray;
  for (let left = last.end - last.start < NARROWEST_TERMINAL ? 1 : MOST_WRAPPED_LINES; left > 0; left--) {
    line = lineFrom(text, line.end);
    if (!line) return false;
    if (line.indent > margin) return ANY_FIELD.test(line.head) && !/^(apiVersion|kind):/.test(line.head);
    if (ANY_FIELD.test(line.head)) return !isList && DASH.test(line.head);
  }
  return false;
}

interface Outline extends Range {
  isList: boolean;
  /** Of `items`, or of the document if it is a list. */
  entries: Range[];
}

/** `kubectl get -o yaml >> file` puts no `---` between documents, so a key that repeats begins another. */
function* outlineOf(text: string, first: Line, budget: Budget): Steps<Outline> {
  const margin = first.indent;
  const isList = DASH.test(first.head);
  const keys = new Set<string>();
  const entries: Range[] = [];
  let isInItems = isList;
  /** At the margin, a dash begins an entry only under a key that has no other value. */
  let takesEntries = isList;
  let entryIndent: number | undefined;
  let last = first;
  /** Of the entry that is being measured, or else of the document. */
  let lineCount = 0;
  for (let line: Line | undefined = first; line; line = lineFrom(text, line.end)) {
    const { head, indent, start, end } = line;
    yield;
    if (head.startsWith('#') && indent <= margin) continue;
    const isDash = DASH.test(head);
    // kubectl indents by two, and some prompts by one.
    const isInside = indent > margin + 1 || (indent > margin && (isDash || ANY_FIELD.test(head)));
    const isEntry: boolean = isDash && indent === margin && takesEntries;
    if (!isInside && !isEntry) {
      const key = indent === margin ? keyOf(head) : undefined;
      if (key === undefined && !/^(---|\.\.\.)/.test(head) && isInterrupted(text, last, line, margin, isList))
        throw new SyntaxFault(
          start,
          'a line within the YAML is not YAML: a terminal may have wrapped the one above',
        );
      if (key === undefined || isList || keys.has(key)) break;
      budget.count('values');
      keys.add(key);
      isInItems = /^\W?items\W?:\s*$/.test(head);
    } else if (isInItems) {
      if (isDash && indent === (entryIndent ??= indent)) {
        budget.count('entries');
        entries.push({ start, end });
        lineCount = 0;
      }
      const entry = entries.at(-1);
      if (entry) entry.end = end;
      else isInItems = head.startsWith('#');
    }
    if (!isInside) takesEntries = isEntry || /:\s*(#.*)?$/.test(head);
    else if (!DASH.test(last.head) && last.indent === margin) takesEntries = false;
    const partStart = entries.at(-1)?.start ?? first.start;
    checkSize(partStart, end - partStart, ++lineCount, budget.limits);
    last = line;
  }
  return { start: first.start, end: last.end, isList, entries };
}

function* entriesOf(text: string, outline: Outline, budget: Budget): Generator {
  const { entries, isList } = outline;
  for (const [index, entry] of entries.entries()) {
    let parsed: unknown;
    try {
      parsed = parseYaml(excerptOf(text, entry), budget);
    } catch (error) {
      if (!(error instanceof SyntaxFault && error.message.includes('unidentified alias'))) throw error;
      // Its anchor may be in an earlier entry.
      const whole = parseYaml(excerptOf(text, outline), budget);
      yield* (isList ? (whole as unknown[]) : (whole as { items: unknown[] }).items).slice(index);
      return;
    }
    yield* parsed as unknown[];
  }
}

/** Keys are sorted, so a list that has lost its top or its end is still valid YAML, but lacks its first or last keys. */
function checkEnds(document: unknown, { start, end }: Range): void {
  if (!isJson(document)) return;
  const { apiVersion, items, kind } = document;
  if (apiVersion && 'items' in document && !kind)
    throw new SyntaxFault(end, 'the list ends without its kind, so the file may be cut short');
  if (!apiVersion && items === undefined && textOf(kind)?.endsWith('List'))
    throw new SyntaxFault(start, 'a list ends here that never began, so the top of the file may be cut off');
}

/** The document that begins with the line `first`. */
export function* indentedAt(text: string, first: Line, budget: Budget): Steps<Found> {
  const outline = yield* outlineOf(text, first, budget);
  const { end, isList, entries } = outline;
  const list = new Entries(() => entriesOf(text, outline, budget));
  if (isList) return { value: list, end };
  const [start, stop] = [entries[0]?.start, entries.at(-1)?.end];
  const holes = start === undefined || stop === undefined ? [] : [{ start, end: stop }];
  const value = parseYaml(excerptOf(text, outline, holes), budget);
  checkEnds(value, outline);
  return { value: holes.length > 0 && isJson(value) ? { ...value, items: list } : value, end };
}
