import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { Problem } from '@/lib/model/errors/problem';
import { Storage, type StorageOptions } from '@/lib/storage/storage';
import { test as base } from '../fixtures';
import { Postgres, query } from '../support/postgres';

export const ENGINES = ['SQLite', 'PostgreSQL'] as const;

/** An empty database of the engine that the test asked for. */
interface TestDatabase {
  options: StorageOptions;
  /** Each call is another process's view of it. It is closed after the test. */
  connect(onTrouble?: (trouble: Problem | undefined) => void): Storage;
  /** Goes past the product. A script of several statements gives no rows. */
  sql(text: string): Promise<Record<string, unknown>[]>;
}

export function sqliteFile(dataDir: string): string {
  return join(dataDir, 'ownerscope.db');
}

export function querySqlite(dataDir: string, text: string): Record<string, unknown>[] {
  using db = new DatabaseSync(sqliteFile(dataDir), { timeout: 30_000 });
  if (text.startsWith('select'))
    return db
      .prepare(text)
      .all()
      .map((row) => ({ ...row }));
  db.exec(text);
  return [];
}

/** File modes do not bind root, but SQLite treats a file as read-only if its header names a later write version. */
export function setReadOnly(dataDir: string, isReadOnly: boolean): void {
  const [WRITE_VERSION, CHANGE_COUNTER] = [18, 24];
  const header = readFileSync(sqliteFile(dataDir)).subarray(0, 100);
  header[WRITE_VERSION] = isReadOnly ? 3 : 1;
  header.writeUInt32BE(header.readUInt32BE(CHANGE_COUNTER) + 1, CHANGE_COUNTER);
  writeFileSync(sqliteFile(dataDir), header, { flag: 'r+' });
}

export const test = base.extend<
  { databaseEngine: (typeof ENGINES)[number]; database: TestDatabase },
  { postgres: Postgres }
>({
  postgres: [
    async ({}, use) => {
      const postgres = await Postgres.start();
      await use(postgres);
      await postgres.dispose();
    },
    { scope: 'worker', timeout: 240_000 },
  ],

  databaseEngine: ['SQLite', { option: true }],

  database: async ({ databaseEngine, postgres, folder }, use) => {
    const databaseUrl = databaseEngine === 'PostgreSQL' ? await postgres.createDatabase() : undefined;
    const options = { dataDir: folder, databaseUrl };
    const opened: Storage[] = [];
    await use({
      options,
      connect: (onTrouble = () => undefined) => opened[opened.push(new Storage(options, onTrouble)) - 1]!,
      sql: async (text) => (databaseUrl ? query(databaseUrl, text) : querySqlite(folder, text)),
    });
    await Promise.all(opened.map((storage) => storage.close()));
  },
});
