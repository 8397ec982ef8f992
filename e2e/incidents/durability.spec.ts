import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { auditEndpoint } from '@/lib/model/api/audit';
import { incidentEndpoint, incidentsEndpoint } from '@/lib/model/api/incidents';
import { CONTROLLER, type KubeObject, ownedBy } from '../cluster/objects';
import { expect, test } from '../fixtures';
import { runCli, type Server } from '../support/product';
import { Client } from './client';
import { querySqlite, setReadOnly, sqliteFile } from './databases';
import { flagsFor, stageHeld, strip } from './staging';

/** The kernel then refuses the server's writes to any file, as it does on a full disk. */
function limitFileSize(server: Server, limit: '0' | 'unlimited'): void {
  execFileSync('prlimit', ['--pid', String(server.child.pid), `--fsize=${limit}:unlimited`]);
}

function storedChanges(server: Server, { metadata: { uid } }: KubeObject) {
  return querySqlite(server.dataDir, `select 1 from changes where object_uid = '${uid}'`);
}

test('kill -9 loses no acknowledged incident or write, and no ownership-lost finding', async ({
  cluster,
  serve,
}) => {
  const server = await serve(flagsFor(cluster));
  const client = new Client(server, cluster);
  const s = await cluster.namespace('durable-kill');
  const owner = await s.configMap('owner');
  const stripped = await s.configMap('stripped', ownedBy(owner, CONTROLLER), 'operator');
  const released = await s.configMap('released', ownedBy(owner, CONTROLLER), 'operator');
  await client.sees(released);

  await client.perform({ type: 'release', uids: [released.metadata.uid], ownerUid: owner.metadata.uid });
  await strip(s, stripped);
  await expect.poll(() => client.lossesIn(s.namespace)).toEqual(['stripped']);
  await expect.poll(() => storedChanges(server, stripped)).toHaveLength(1);

  const acknowledged: string[] = [];
  const shareUntilKilled = async () => {
    while (acknowledged.push(await client.share(owner)) < 30);
    await server.stop('SIGKILL');
  };
  await Promise.allSettled([1, 2, 3, 4].map(shareUntilKilled));
  await server.restart('SIGKILL');

  const { items } = await client.call(incidentsEndpoint);
  expect(acknowledged.length).toBeGreaterThanOrEqual(30);
  expect(items.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
  expect((await client.call(auditEndpoint)).items).toMatchObject([
    {
      action: { type: 'release' },
      outcome: 'done',
      before: { owners: [{ name: 'owner' }] },
      after: { owners: [] },
    },
  ]);
  expect(await client.lossesIn(s.namespace)).toEqual(['stripped']);
});

test('on a full or read-only disk nothing is sent or saved, the live view goes on, and all mends', async ({
  cluster,
  serve,
}) => {
  const server = await serve(flagsFor(cluster));
  const client = new Client(server, cluster);
  const s = await cluster.namespace('durable-disk');
  const held = await stageHeld(s, client, 'held');
  const id = await client.share(held);

  const faults = [
    {
      name: 'full',
      words: /disk that holds .* is full/,
      set: (isOn: boolean) => limitFileSize(server, isOn ? '0' : 'unlimited'),
    },
    { name: 'read-only', words: /is read-only/, set: (isOn: boolean) => setReadOnly(server.dataDir, isOn) },
  ];
  for (const { name, words, set } of faults) {
    set(true);
    await expect(client.share(held)).rejects.toThrow(words);
    const refusal = await client.removeFinalizer(held).then(({ message }) => message, String);
    expect(refusal).toMatch(/not sent, because the audit log could not record it/);
    expect(refusal).toMatch(words);
    expect(await s.isGone(held)).toBe(false);
    expect(await (await fetch(`${server.url}/metrics`)).text()).toMatch(/^ownerscope_storage_failing\S* 1$/m);
    expect(await client.call(incidentEndpoint, { id })).toMatchObject({ id });
    const during = await stageHeld(s, client, name);

    set(false);
    await client.share(during);
    await expect.poll(() => storedChanges(server, during)).toHaveLength(1);
  }
  expect(await client.removeFinalizer(held)).toMatchObject({ outcome: 'done' });
  expect((await client.call(auditEndpoint)).items).toHaveLength(1);
  expect(server.logs()).toMatch(/Nothing can be shared or changed[^]*Storage works again/);
});

test('a server refuses to start on a newer schema, and leaves every byte of it', async ({ folder }) => {
  querySqlite(
    folder,
    "create table schema_migrations (name text); insert into schema_migrations values ('0007-later')",
  );
  const before = readFileSync(sqliteFile(folder));

  const { code, stderr } = await runCli(['serve', '--port', '0', '--data-dir', folder]);
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/has schema version 7, and this Ownerscope knows only up to version 5/);
  expect(readFileSync(sqliteFile(folder)).equals(before)).toBe(true);
});
