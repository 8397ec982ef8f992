import type { Dialect, Kysely } from 'kysely';
import { Problem } from '@/lib/model/errors/problem';

/** What differs between SQLite and PostgreSQL. */
export interface Backend {
  /** Names the database in a message, without credentials. */
  place: string;
  /** It is only looked at: nothing is created, migrated or written. */
  isForReading: boolean;
  dialect(): Dialect;
  /** The schema in which a table is found, or else would be made. SQLite has none. */
  schemaOf?<Schema>(db: Kysely<Schema>, table: string): Promise<string | undefined>;
  /** Whether the same work may succeed in a moment, because another process holds a lock. */
  isBusy(error: unknown): boolean;
  /** A connection that began read-only stays so, even when a new one could write. */
  isReadOnly(error: unknown): boolean;
  /** Whether a connection that met this error has to be opened again. */
  needsReopening(error: unknown): boolean;
  explain(error: unknown): Problem;
}

export class NothingStored extends Problem {
  constructor(place: string) {
    super(404, `No server has stored anything in ${place}. Give the --data-dir or --database-url of one.`);
  }
}

/** PostgreSQL refuses NUL in text, and SQLite's searches stop at it. */
export function storable<Value>(parameter: Value): Value | string {
  return typeof parameter === 'string' ? parameter.replaceAll('\0', '\uFFFD') : parameter;
}
