import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Storage } from '@/lib/storage/storage';
import { expect } from '../fixtures';
import { certificate } from '../support/certificates';
import { Postgres, query } from '../support/postgres';
import { test } from './databases';

/** Why storage does not work, or nothing. */
async function troubleWith(databaseUrl: string): Promise<string | undefined> {
  const storage = new Storage({ databaseUrl }, () => undefined);
  await storage.open();
  const { trouble } = storage;
  if (!trouble) await storage.incidents.list(undefined, 1, undefined);
  await storage.close();
  return trouble?.message;
}

test('with uselibpqcompat each sslmode does what it does in psql, and without it the error says so', async ({
  postgres,
  folder,
}) => {
  const root = certificate(folder, 'root');
  const stranger = certificate(folder, 'stranger');
  const secure = await Postgres.start(certificate(folder, 'database', { by: root, hosts: 'DNS:localhost' }));
  const psqlConnects = (url: string) =>
    promisify(execFile)(join(secure.programs, 'psql'), [url, '-c', 'select'], {
      env: { HOME: folder } as unknown as NodeJS.ProcessEnv,
    }).then(
      () => true,
      () => false,
    );
  try {
    const [plain, byAddress] = [await postgres.createDatabase(), await secure.createDatabase()];
    const byName = byAddress.replace('127.0.0.1', 'localhost');
    const [right, wrong] = [`sslrootcert=${root.certFile}`, `sslrootcert=${stranger.certFile}`];
    const cases: [url: string, parameters: string, inPsql: boolean, byDefault: boolean][] = [
      [byAddress, 'application_name=a', true, true],
      [byAddress, 'sslmode=disable', false, false],
      [byAddress, 'sslmode=allow', true, false],
      [byAddress, 'sslmode=prefer', true, false],
      [byAddress, 'sslmode=require', true, false],
      [byAddress, `sslmode=require&${right}`, true, false],
      [byAddress, `sslmode=require&${wrong}`, false, false],
      [byAddress, 'sslmode=verify-ca', false, false],
      [byAddress, `sslmode=verify-ca&${right}`, true, false],
      [byAddress, `sslmode=verify-full&${right}`, false, false],
      [byName, `sslmode=require&${right}`, true, true],
      [byName, `sslmode=verify-full&${right}`, true, true],
      [byName, `sslmode=verify-full&${wrong}`, false, false],
      [byName, 'sslmode=verify-full', false, false],
      [byName, 'sslmode=verify-full&sslrootcert=/absent', false, false],
      [plain, 'application_name=a', true, true],
      [plain, 'sslmode=allow', true, false],
      [plain, 'sslmode=prefer', true, false],
      [plain, 'sslmode=require', false, false],
    ];
    for (const [base, parameters, inPsql, byDefault] of cases) {
      const url = `${base}?${parameters}`;
      const [usual, asPsql] = [await troubleWith(url), await troubleWith(`${url}&uselibpqcompat=true`)];
      const said = `${url}\n${usual}\n${asPsql}`;
      expect.soft([await psqlConnects(url), !asPsql, !usual], said).toEqual([inPsql, inPsql, byDefault]);
      if (inPsql && !byDefault) expect.soft(usual, said).toMatch(/sslrootcert=.*uselibpqcompat=true/);
      expect.soft(`${usual}${asPsql}`).not.toContain('database-password');
    }
    expect(await troubleWith(`${byAddress}?sslmode=no-verify`)).toBeUndefined();
  } finally {
    await secure.dispose();
  }
});

test('another program’s schema_migrations is left alone, wherever it is', async ({ postgres }) => {
  const foreign = (schema: string) => `create table ${schema}.schema_migrations (version bigint)`;
  const beside = await postgres.createDatabase();
  await query(
    beside,
    `create schema billing; ${foreign('billing')}; create table billing.schema_migrations_lock (id text)`,
  );
  expect(await troubleWith(beside)).toBeUndefined();
  // A schema of the user's name comes first in the search path, and must not hide what is stored.
  await query(beside, 'create schema ownerscope');
  expect(await troubleWith(beside)).toBeUndefined();
  expect(await query(beside, "select from pg_tables where schemaname = 'ownerscope'")).toEqual([]);

  const shared = await postgres.createDatabase();
  await query(shared, `${foreign('public')}; create schema scope`);
  expect(await troubleWith(shared)).toContain('options=-csearch_path%3DNAME');
  expect(await troubleWith(`${shared}?options=-csearch_path%3Dscope,public`)).toBeUndefined();
  expect(await query(shared, "select tablename from pg_tables where schemaname = 'public'")).toEqual([
    { tablename: 'schema_migrations' },
  ]);
});
