import type { KindCount, ListedObject, ObjectList } from '@/lib/model/api/views';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, compareText, type GroupKind, refOf } from '@/lib/model/objects/ref';

/** Keeps the first `limit` items in order, without sorting or holding them all. */
export class Shortlist<Item> {
  private readonly kept: Item[] = [];
  /** Nothing that comes after it can still get in. */
  worst: Item | undefined;

  constructor(
    private readonly limit: number,
    private readonly compare: (a: Item, b: Item) => number,
  ) {}

  offer(item: Item): void {
    if (this.worst !== undefined && this.compare(item, this.worst) >= 0) return;
    if (this.kept.push(item) < this.limit * 2) return;
    this.kept.sort(this.compare).length = this.limit;
    this.worst = this.kept.at(-1);
  }

  items(): Item[] {
    return this.kept.sort(this.compare).slice(0, this.limit);
  }
}

export function best<Item>(
  items: Iterable<Item>,
  limit: number,
  compare: (a: Item, b: Item) => number,
): Item[] {
  const shortlist = new Shortlist(limit, compare);
  for (const item of items) shortlist.offer(item);
  return shortlist.items();
}

/** In the order of their keys, so that an answer does not depend on the order of arrival. */
export function grouped<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): [string, Item[]][] {
  return [...Map.groupBy(items, keyOf)].sort(([a], [b]) => compareText(a, b));
}

export function listedObject(record: ObjectRecord): ListedObject {
  return { object: refOf(record), terminating: isTerminating(record) };
}

export function terminatingFirst(a: ObjectRecord, b: ObjectRecord): number {
  return Number(isTerminating(b)) - Number(isTerminating(a)) || compareRefs(a, b);
}

export function objectList(records: readonly ObjectRecord[], limit: number): ObjectList {
  return { items: best(records, limit, terminatingFirst).map(listedObject), total: records.length };
}

/** Most numerous first. An entry without a count stands for one object. */
export function countKinds(entries: Iterable<{ groupKind: GroupKind; count?: number }>): KindCount[] {
  const counts = new Map<GroupKind, number>();
  for (const { groupKind, count = 1 } of entries) counts.set(groupKind, (counts.get(groupKind) ?? 0) + count);
  return [...counts]
    .map(([groupKind, count]) => ({ groupKind, kind: groupKind.replace(/\..*/, ''), count }))
    .sort((a, b) => b.count - a.count || compareText(a.groupKind, b.groupKind));
}
