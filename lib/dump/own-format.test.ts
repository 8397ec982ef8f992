import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeOwnFormat } from './own-format';
import { readSample } from './sample';
import { findingsIn, json, object, readFile, readFolder } from './testing/saved';

/** Written by the first release. It must stay readable, so it is never regenerated. */
const released = readFileSync(join(import.meta.dirname, 'fixtures', 'version-1.json'), 'utf8');
const changed = (fields) => json({ ...JSON.parse(released), ...fields });

test('a dump of version 1 is read with nothing lost', async () => {
  const dump = await readFile(released);
  expect(dump.records).toContainEqual(
    expect.objectContaining({
      groupKind: 'Database.db.example.com',
      name: 'orders',
      finalizers: ['db.example.com/cleanup'],
    }),
  );
  expect(JSON.parse([...writeOwnFormat(dump)].join(''))).toEqual(JSON.parse(released));
});

test('a dump that nothing dates stays so when it is written again', async () => {
  const saved = await readFile(json(object('v1 Pod', 'shop/web')));
  expect(await readFile([...writeOwnFormat(saved)].join(''))).toMatchObject({ isUndated: true });
});

test('a newer version is refused', async () => {
  await expect(readFile(changed({ version: 2 }))).rejects.toThrow(
    'saved is a dump of version 2, and this Ownerscope reads up to version 1.',
  );
});

test('a damaged one is refused, with the place', async () => {
  await expect(readFile(changed({ objects: [{}] }))).rejects.toThrow(
    'damaged dump, at objects[0].apiVersion',
  );
});

test('two dumps are never mixed', async () => {
  await expect(readFolder({ 'a.json': released, 'b.json': released })).rejects.toThrow('a.json and b.json');
  const pod = json(object('v1 Pod', 'shop/web'));
  await expect(readFolder({ 'a.json': released, 'pod.json': pod })).rejects.toThrow('separate dumps');
});

test('the sample shows every verdict and most types of finding under the default settings', async () => {
  const findings = await findingsIn(readSample());
  expect(new Set(findings.map(({ type }) => type))).toEqual(
    new Set([
      'stuck-deletion',
      'dead-finalizer',
      'invalid-owner',
      'orphan',
      'leftover',
      'ownership-lost',
      'controller-fight',
    ]),
  );
  expect(new Set(findings.flatMap(({ causes }) => causes.flatMap(({ verdict }) => verdict ?? [])))).toEqual(
    new Set(['alive', 'down', 'dead', 'unknown']),
  );
});
