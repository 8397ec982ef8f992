import { Problem } from '@/lib/model/errors/problem';

function startOf<Item>(items: readonly Item[], cursor: string, idOf: (item: Item) => string): number {
  const [, position, id] = /^(\d+):(.+)$/s.exec(Buffer.from(cursor, 'base64url').toString()) ?? [];
  if (position === undefined) throw new Problem(400, 'The cursor is not the `next` of an earlier page.');
  const index = items.findIndex((item) => idOf(item) === id);
  return index < 0 ? Number(position) : index + 1;
}

/** The list is live, so a page goes on after the last item shown or, if that has gone, from its place. */
export function pageOf<Item>(
  items: readonly Item[],
  { limit, cursor }: { limit: number; cursor?: string },
  idOf: (item: Item) => string,
): { items: Item[]; total: number; next?: string } {
  const start = cursor === undefined ? 0 : startOf(items, cursor, idOf);
  const position = start + limit - 1;
  const last = position + 1 < items.length ? items[position] : undefined;
  return {
    items: items.slice(start, start + limit),
    total: items.length,
    next: last && Buffer.from(`${position}:${idOf(last)}`).toString('base64url'),
  };
}
