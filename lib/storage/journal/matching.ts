import { type Expression, sql, type SqlBool } from 'kysely';
import { likePattern } from '../listing';
import { WORDS } from './schema';

/** One word of a search, in lower case, with the kinds that it names as `cm` names ConfigMap. */
export interface Word {
  text: string;
  kinds: string[];
}

export interface Match {
  words: readonly Word[];
  place?: string;
}

/** Tells of a row whether each word occurs in its kind, place or name. It reads `WORDS` alone, which an index holds. */
export function matching({ words, place }: Match): Expression<SqlBool> {
  const like = (pattern: string): Expression<SqlBool> => sql`${WORDS} like ${pattern} escape '!'`;
  const tests = words.map(({ text, kinds }) => {
    const patterns = [
      `%${likePattern(text)}%`,
      ...kinds.map((kind) => `${likePattern(kind.toLowerCase())}/%`),
    ];
    return sql`(${sql.join(patterns.map(like), sql` or `)})`;
  });
  if (place !== undefined) tests.push(sql`${like(`%/${likePattern(place)}/%`)}`);
  return tests.length === 0 ? sql`true` : sql`(${sql.join(tests, sql` and `)})`;
}

/** The word that is most likely the start of a name. */
export function nameWordOf({ words }: Match): string | undefined {
  return words.filter(({ kinds }) => kinds.length === 0).sort((a, b) => b.text.length - a.text.length)[0]
    ?.text;
}
