import { type Expression, sql, type SqlBool } from 'kysely';
import { Problem } from '@/lib/model/errors/problem';

/** A record with the cursor that continues after it. Lists run from newest to oldest. */
export interface Listed<Item> {
  item: Item;
  cursor: string;
}

export function cursorOf(time: number, id: string): string {
  return `${time}.${id}`;
}

export function parseCursor(cursor: string): [time: number, id: string] {
  const [, time, id] = /^(-?\d{1,15})\.([\w-]+)$/.exec(cursor) ?? [];
  if (id === undefined) throw new Problem(400, 'The cursor is not the `next` of an earlier page.');
  return [Number(time), id];
}

export function isAfterCursor(timeColumn: string, cursor: string): Expression<SqlBool> {
  const [time, id] = parseCursor(cursor);
  return sql`(${sql.ref(timeColumn)}, id) < (${time}, ${id})`;
}

/** What goes in a `search` column. */
export function searchText(...texts: (string | undefined)[]): string {
  return texts.join('\n').normalize().toLowerCase();
}

/** Matches the text itself under `escape '!'`. */
export function likePattern(text: string): string {
  return text.replace(/[!%_]/g, '!$&');
}

/** Every word occurs in a text that is in lower case, in any order and any case. */
export function matchesWords(words: string, text: Expression<unknown> = sql`search`): Expression<SqlBool> {
  const tests = searchText(words)
    .split(/\s+/)
    .map((word) => sql`(${text}) like ${`%${likePattern(word)}%`} escape '!'`);
  return sql`(${sql.join(tests, sql` and `)})`;
}
