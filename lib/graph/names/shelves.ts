import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import { isListedAlike, Page } from './page';
import { TextFilter } from './text-filter';

/** A page counts its namespaces in one byte. */
const CAPACITY = 256;
const SPARSE = CAPACITY / 4;

type Get = (uid: string) => ObjectRecord | undefined;

/** Some objects of one kind, with a filter that lets most searches pass them by. */
export class Shelf {
  /** How many it has taken. One that leaves stays in the filter, and so makes no room. */
  taken = 0;
  private written?: Page;

  constructor(
    readonly groupKind: GroupKind,
    private readonly get: Get,
    readonly uids: string[] = [],
    /** Of their namespaces, and their names in lower case. */
    readonly filter = new TextFilter(),
  ) {}

  /** The very same page until one of its objects is listed otherwise. */
  get page(): Page {
    return (this.written ??= new Page(this.uids, this.get));
  }

  get isWritten(): boolean {
    return this.written !== undefined;
  }

  add({ uid, name, namespace = '' }: ObjectRecord): void {
    this.uids.push(uid);
    this.filter.addParts(name.toLowerCase());
    this.filter.addParts(namespace);
    this.taken += 1;
    this.written = undefined;
  }

  remove(uid: string): void {
    this.uids.splice(this.uids.indexOf(uid), 1);
    this.written = undefined;
  }

  /** The same objects, as another set of records has them. */
  through(get: Get): Shelf {
    return new Shelf(this.groupKind, get, this.uids, this.filter);
  }
}

/** The index of names, at about 50 bytes an object. */
export class Shelves {
  /** Only the last of each kind takes more. */
  private readonly byKind = new Map<GroupKind, Shelf[]>();

  constructor(
    records: Iterable<ObjectRecord>,
    private readonly get: Get,
  ) {
    for (const record of records) this.add(record);
  }

  all(): Shelf[] {
    return [...this.byKind.values()].flat();
  }

  /** Call once `get` answers with `after`. */
  note(before: ObjectRecord | undefined, after: ObjectRecord | undefined): void {
    if (before && after && isListedAlike(before, after)) return;
    if (before) this.remove(before);
    if (after) this.add(after);
  }

  private add(record: ObjectRecord): void {
    let shelves = this.byKind.get(record.groupKind);
    if (!shelves) this.byKind.set(record.groupKind, (shelves = []));
    const last = shelves.at(-1);
    const shelf = last && last.taken < CAPACITY ? last : new Shelf(record.groupKind, this.get);
    shelf.add(record);
    if (shelf === last) return;
    shelves.push(shelf);
    if (last) this.clearIfSparse(shelves, last);
  }

  private remove({ uid, groupKind, name }: ObjectRecord): void {
    const shelves = this.byKind.get(groupKind) ?? [];
    const text = name.toLowerCase();
    // The young are the likeliest to go.
    const shelf = shelves.findLast(({ filter, uids }) => filter.mayHavePart(text) && uids.includes(uid));
    shelf?.remove(uid);
    if (shelf && shelf !== shelves.at(-1)) this.clearIfSparse(shelves, shelf);
  }

  /** Or years of churn would leave a shelf for each survivor. */
  private clearIfSparse(shelves: Shelf[], shelf: Shelf): void {
    if (shelf.uids.length >= SPARSE) return;
    shelves.splice(shelves.indexOf(shelf), 1);
    for (const record of shelf.uids.map(this.get)) if (record) this.add(record);
  }
}
