import { isDeepStrictEqual } from 'node:util';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { TextFilter } from './text-filter';

/** What is being deleted comes first, and an owner before what it made. */
export function compareProminence(a: ObjectRecord, b: ObjectRecord): number {
  return (
    Number(isTerminating(b)) - Number(isTerminating(a)) ||
    Math.sign(a.owners.length) - Math.sign(b.owners.length) ||
    a.name.length - b.name.length ||
    compareRefs(a, b)
  );
}

/** Whether a page that was made with one version of an object holds for the other. */
export function isListedAlike(a: ObjectRecord, b: ObjectRecord): boolean {
  return compareProminence(a, b) === 0 && isDeepStrictEqual(a.labels, b.labels);
}

/** Some objects of one kind, the most prominent first, in a form that is far quicker to scan than their records. */
export class Page {
  readonly uids: readonly string[];
  /** Each once. */
  readonly namespaces: readonly (string | undefined)[];
  /** For each object, the place of its namespace in `namespaces`. */
  readonly homes: Uint8Array;
  /** In lower case, each ended by a slash. */
  readonly names: string;
  /** Where each name begins, and where one more would. */
  readonly starts: Uint32Array;
  private labels?: TextFilter;

  constructor(
    uids: readonly string[],
    private readonly get: (uid: string) => ObjectRecord | undefined,
  ) {
    const records = uids.map(get).filter((record) => record !== undefined);
    this.uids = records.sort(compareProminence).map(({ uid }) => uid);
    this.namespaces = [...new Set(records.map(({ namespace }) => namespace))];
    this.homes = new Uint8Array(records.map(({ namespace }) => this.namespaces.indexOf(namespace)));
    const names = records.map(({ name }) => name.toLowerCase());
    this.names = `${names.join('/')}/`;
    let start = 0;
    this.starts = new Uint32Array([0, ...names.map(({ length }) => (start += length + 1))]);
  }

  recordAt(index: number): ObjectRecord | undefined {
    return this.get(this.uids[index] ?? '');
  }

  mayHaveLabel(key: string, value: string): boolean {
    if (!this.labels) {
      this.labels = new TextFilter();
      for (const labels of new Set(this.uids.map((uid) => this.get(uid)?.labels)))
        for (const [own, text] of Object.entries(labels ?? {})) this.labels.addWhole(`${own}=${text}`);
    }
    return this.labels.mayHaveWhole(`${key}=${value}`);
  }
}
