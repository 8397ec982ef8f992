import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Listed } from '@/lib/storage/listing';

export interface Page<Item> {
  items: Item[];
  next?: string;
}

/** Reads on until a page is full of what `show` lets through, so that neither a page nor its cursor tells of the rest. */
export async function visiblePage<Stored, Shown>(
  { limit, cursor }: { limit: number; cursor?: string },
  list: (limit: number, cursor?: string) => Promise<Listed<Stored>[]>,
  show: (item: Stored) => Promise<Shown | undefined>,
): Promise<Page<Shown>> {
  const found: Listed<Shown>[] = [];
  let after = cursor;
  let size = limit + 1;
  do {
    const rows = await list(size, after);
    for (const row of rows) {
      const item = await show(row.item);
      if (item === undefined) continue;
      if (found.length === limit)
        return { items: found.map((kept) => kept.item), next: found.at(-1)?.cursor };
      found.push({ item, cursor: row.cursor });
    }
    after = rows[size - 1]?.cursor;
    size = 500;
    // SQLite answers without leaving the event loop.
    await nextTurn();
  } while (after !== undefined);
  return { items: found.map((kept) => kept.item) };
}
