/** The keys of the lists that grow with a cluster: kubectl's, and those of Ownerscope's own format. */
export const LONG_LISTS = ['items', 'objects', 'coverage', 'history'];

/** Stands in a document for a long list. Each entry is parsed when it is reached, and may throw a `SyntaxFault`. */
export class Entries implements Iterable<unknown> {
  constructor(private readonly parse: () => Iterator<unknown>) {}

  [Symbol.iterator](): Iterator<unknown> {
    return this.parse();
  }
}

export function isSequence(value: unknown): value is Iterable<unknown> {
  return value instanceof Entries || Array.isArray(value);
}

/** A document, and the offset after it. */
export interface Found {
  value: unknown;
  end: number;
}

/** From an offset to the one after its last character. */
export interface Range {
  start: number;
  end: number;
}

/** A range's text without its `holes`, and the way back from an offset in that to one in the text. */
export interface Excerpt {
  source: string;
  offsetOf: (at: number) => number;
}

export function excerptOf(text: string, { start, end }: Range, holes: readonly Range[] = []): Excerpt {
  let source = '';
  let from = start;
  for (const hole of holes) {
    source += text.slice(from, hole.start);
    from = hole.end;
  }
  return {
    source: source + text.slice(from, end),
    offsetOf: (at) =>
      holes.reduce(
        (offset, hole) => (offset >= hole.start ? offset + hole.end - hole.start : offset),
        start + at,
      ),
  };
}
