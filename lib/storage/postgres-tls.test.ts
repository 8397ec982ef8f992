import pg from 'pg';
import { expect, test } from 'vitest';
import { tlsAttempts, withoutTls } from './postgres-tls';

test.each([
  ['50%=off;', '50%=off;'],
  ['p%40ss%3Dword', 'p@ss=word'],
])('the password %s is the same once the TLS parameters are taken out', (written, password) => {
  const connectionString = withoutTls(`postgres://me:${written}@db.invalid/scope?sslmode=require&port=6432`);
  expect(new pg.Client({ connectionString, ssl: false })).toMatchObject({ password, port: 6432, ssl: false });
});

test('PGSSLMODE stands in for sslmode, and a mode that is mistyped is refused', () => {
  const attempts = (query: string, PGSSLMODE: string) =>
    tlsAttempts(new URL(`postgres://db.invalid/scope${query}`), { PGSSLMODE });
  expect(attempts('', 'disable')).toEqual([false]);
  expect(attempts('?sslmode=no-verify', 'disable')).toMatchObject([{ rejectUnauthorized: false }]);
  expect(() => attempts('?sslmode=required', 'disable')).toThrow('sslmode is none of');
});
