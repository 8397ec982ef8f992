import { setImmediate as nextTurn } from 'node:timers/promises';

/** Rows that a statement handles. SQLite runs on the event loop, so long work is cut up. */
export const CHUNK = 500;

export async function inChunks<Item, Result>(
  items: readonly Item[],
  handle: (chunk: Item[]) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += CHUNK) {
    if (start > 0) await nextTurn();
    results.push(await handle(items.slice(start, start + CHUNK)));
  }
  return results;
}
