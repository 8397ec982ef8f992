import { CORE_SCHEMA, loadAll, mergeTag, YAMLException } from 'js-yaml';
import { isJson } from '@/lib/kube/connect/json';
import { SyntaxFault, tooDeep } from './syntax-fault';

const SCHEMA = CORE_SCHEMA.withTags(mergeTag);
/** How many times its own length a text may grow to when its aliases are followed. */
const MAX_GROWTH = 20;

/** `kubectl get -o yaml >> file` puts no `---` between documents, so a second `apiVersion` begins one too. */
function* partsOf(text: string, start: number): Generator<{ start: number; source: string }> {
  const marks = /^(?:---|apiVersion:)/gm;
  marks.lastIndex = start;
  let hasVersion = false;
  for (const { 0: mark, index } of text.matchAll(marks)) {
    if (hasVersion) {
      yield { start, source: text.slice(start, index) };
      start = index;
    }
    hasVersion = mark !== '---';
  }
  yield { start, source: text.slice(start) };
}

/** Aliases share their value, so a few lines can stand for more than memory holds, or for a circle. */
function outgrows(documents: unknown[], limit: number): boolean {
  const pending: unknown[] = [documents];
  for (let size = 0; size <= limit;) {
    if (pending.length === 0) return false;
    const value = pending.pop();
    if (typeof value === 'string') size += value.length;
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, child] of Object.entries(value)) {
      size += key.length + 1;
      pending.push(child);
    }
  }
  return true;
}

function load(source: string, start: number, maxNesting: number): unknown[] {
  try {
    // `json` allows a key twice, as is left where a bundle has redacted the addresses in keys.
    return loadAll(source, { schema: SCHEMA, maxDepth: maxNesting, json: true });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = start + (error.mark?.position ?? 0);
    if (error.reason.includes('maxDepth')) throw tooDeep(offset, maxNesting);
    // The reason for an unknown tag or alias ends with its text, which may be a password.
    throw new SyntaxFault(offset, error.reason.replace(/\s*["!].*|:.*/s, ''));
  }
}

/** Each of the YAML documents from `from` on. */
export function* yamlDocuments(text: string, from: number, maxNesting: number): Generator {
  for (const { start, source } of partsOf(text, from)) {
    const documents = load(source, start, maxNesting);
    if (/[\s[,]&\S/.test(source) && outgrows(documents, source.length * MAX_GROWTH)) {
      throw new SyntaxFault(start, `its aliases expand past the limit of ${MAX_GROWTH} times its size`);
    }
    // Keys are sorted, so a list that was cut off is still valid YAML, but lacks its last keys.
    const last = documents.at(-1);
    if (isJson(last) && Object.keys(last).join() === 'apiVersion,items') {
      const end = start + source.trimEnd().length;
      throw new SyntaxFault(end, 'the list ends without its kind, so the file may be cut short');
    }
    // The parser's strings are views of the whole text, Secrets' values included, and one that is kept would keep it.
    yield* structuredClone(documents);
  }
}
