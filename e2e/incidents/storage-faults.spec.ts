import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect } from '@playwright/test';
import { Storage } from '@/lib/storage/storage';
import { configMap, incident, removal, VERSION_1 } from '@/lib/storage/testing/samples';
import { query } from '../support/postgres';
import { setReadOnly, sqliteFile, test } from './databases';

const DONE = { outcome: 'done', message: 'Removed.' } as const;

test('a read-only file of schema version 1 opens, and is migrated once it can be', async ({
  database,
  folder,
}) => {
  await database.sql(readFileSync(VERSION_1.database, 'utf8'));
  setReadOnly(folder, true);
  const storage = database.connect();
  expect(await storage.incidents.list('spring-sale', 10)).toHaveLength(1);
  setReadOnly(folder, false);
  await expect(() => storage.acquaintances('any').all()).toPass();
});

test('a read-only SQLite file is still read, and is written again once it can be', async ({
  database,
  folder,
}) => {
  const troubles: (string | undefined)[] = [];
  const { incidents, audit } = database.connect((trouble) => troubles.push(trouble?.message));
  const id = await incidents.add(incident('Before'));
  const entry = await audit.begin(removal(configMap('a')));
  expect(statSync(sqliteFile(folder)).mode & 0o077).toBe(0);

  setReadOnly(folder, true);
  await expect(incidents.add(incident('During'))).rejects.toThrow(/ownerscope\.db is read-only.*--data-dir/);
  await expect(audit.begin(removal(configMap('b')))).rejects.toMatchObject({ status: 503 });
  expect(await audit.complete(entry, DONE)).toBe(false);
  expect(await incidents.get(id)).toMatchObject({ title: 'Before' });

  setReadOnly(folder, false);
  await expect.poll(() => audit.list({}, 10)).toMatchObject([{ item: { id: entry, outcome: 'done' } }]);
  expect(troubles).toEqual([expect.stringContaining('read-only'), undefined]);
});

test('a write waits for another process’s lock without holding up the event loop', async ({
  database,
  folder,
}) => {
  const storage = database.connect();
  await storage.open();
  using other = new DatabaseSync(sqliteFile(folder));
  other.exec('begin exclusive');
  // Only a running event loop can let go of the lock.
  setTimeout(() => other.exec('commit'), 50);

  const id = await storage.incidents.add(incident('Patient'));
  expect(await storage.incidents.get(id)).toMatchObject({ title: 'Patient' });
});

test('a file that is no database is named and left alone', async ({ database, folder }) => {
  const content = 'Not a database. '.repeat(100);
  writeFileSync(sqliteFile(folder), content);
  const storage = database.connect();
  await storage.open();

  expect(storage.trouble?.message).toMatch(/ownerscope\.db is damaged.*backup/);
  expect(readFileSync(sqliteFile(folder), 'utf8')).toBe(content);
});

test('a data folder that cannot be made is named, and is used once it can be', async ({ folder }) => {
  const dataDir = join(folder, 'data');
  writeFileSync(dataDir, '');
  const storage = new Storage({ dataDir }, () => undefined);
  await storage.open();
  await expect(storage.incidents.list(undefined, 1)).rejects.toThrow(/--data-dir is a writable folder/);

  rmSync(dataDir);
  await storage.incidents.add(incident('After'));
  expect(storage.trouble).toBeUndefined();
  await storage.close();
});

test.describe('PostgreSQL', () => {
  test.use({ databaseEngine: 'PostgreSQL' });

  test('a crash loses nothing, names no password, and mends when the database is back', async ({
    database,
    postgres,
  }) => {
    const { incidents, audit } = database.connect();
    const id = await incidents.add(incident('Before'));
    const entry = await audit.begin(removal(configMap('a')));

    await postgres.stop();
    const late = database.connect();
    try {
      await late.open();
      expect(late.trouble?.message).toMatch(/^PostgreSQL at 127\.0\.0\.1:\d+\/\w+ is not available/);
      expect(late.trouble?.message).not.toContain('database-password');
      await expect(incidents.get(id)).rejects.toMatchObject({ status: 503 });
      expect(await audit.complete(entry, DONE)).toBe(false);
    } finally {
      await postgres.start();
    }

    expect(await late.incidents.get(id)).toMatchObject({ title: 'Before' });
    await expect.poll(() => late.audit.list({ outcome: 'done' }, 1)).toHaveLength(1);
  });

  test('a read-only database is still read, and says why it is not written', async ({ database }) => {
    const id = await database.connect().incidents.add(incident('Before'));
    const url = database.options.databaseUrl!;
    await query(
      url,
      `alter database ${new URL(url).pathname.slice(1)} set default_transaction_read_only = on`,
    );

    const { incidents } = database.connect();
    await expect(incidents.remove(id)).rejects.toThrow(/is read-only.*primary/);
    expect(await incidents.get(id)).toMatchObject({ title: 'Before' });
  });
});
