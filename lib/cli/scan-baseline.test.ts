import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { entryOf, footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { heldBy, recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { Baseline } from './scan-baseline';

const folder = mkdtempSync(join(tmpdir(), 'ownerscope-baseline-'));
afterAll(() => rmSync(folder, { recursive: true }));
const PROD = { name: 'prod', uid: 'uid-prod' };

const held = (name: string, finalizer = 'example.com/hold', uid = name) =>
  recordOf('ConfigMap', name, { ...heldBy(finalizer), uid });
const many = (count: number, from = 0) =>
  Array.from({ length: count }, (_, index) => held(`item-${1000 + from + index}`));

function read(text: string, encoding: BufferEncoding = 'utf8', scanned = 1) {
  const file = join(folder, 'known.json');
  writeFileSync(file, text, encoding);
  return new Baseline(file, scanned);
}

function scanOf(records: ObjectRecord[]) {
  const items = settled(...records)
    .diagnosis.findings()
    .map(({ finding }) => finding);
  return JSON.stringify({ items, clusters: [PROD] });
}

function outcome(before: ObjectRecord[], now: Diagnosis, cluster = PROD) {
  const { changes, resolved, unresolved } = read(scanOf(before)).compare(cluster, now);
  return [...changes.values(), ...resolved.map(() => 'resolved'), ...unresolved.map(({ fate }) => fate)];
}

test.each([
  ['the same', [held('a')], [held('a')], ['known']],
  ['another cause, and so another id', [held('a')], [held('a', 'example.com/next')], ['known']],
  ['built anew, with other UIDs', [held('a')], [held('a', undefined, 'new-uid')], ['known']],
  ['fewer objects', [held('a'), held('b')], [held('b')], ['known']],
  ['a further object', [held('a')], [held('a'), held('b')], ['worse']],
  ['the same id on another object', [held('a')], [held('b')], ['new', 'resolved']],
  ['two that have become one', [held('a'), held('b', 'example.com/b')], [held('a'), held('b')], ['known']],
  ['a cut list', many(150), many(150), ['known']],
  ['a cut list, less all that it showed', many(150), many(50, 100), ['known']],
  ['a cut list that has grown', many(150), many(151), ['worse']],
  ['gone', [held('a')], [], ['resolved']],
])('%s', (_, before, now, expected) => {
  expect(outcome(before, settled(...now).diagnosis)).toEqual(expected);
});

test('what was not read is not resolved', () => {
  const { store, diagnosis } = settled();
  expect(outcome([held('a')], diagnosis, { name: 'staging', uid: 'uid-staging' })).toEqual(['unseen']);
  store.setCoverage({ groupKind: 'Secret', state: 'forbidden' });
  expect(outcome([held('a')], diagnosis)).toEqual(['resolved']);
  expect(outcome(many(150), diagnosis)).toEqual(['unseen']);
  store.setCoverage({ groupKind: 'ConfigMap', state: 'forbidden' });
  expect(outcome([held('a')], diagnosis)).toEqual(['unseen']);
});

test('nor is a dead finalizer whose controller can no longer be looked for, or a reference whose owner cannot', () => {
  const finalizers = ['example.com/cleanup'];
  const before = [
    recordOf('Widget', 'w', { finalizers, managedFields: [entryOf('db-operator', { finalizers })] }),
    ...footprintsIn('shop').grant('db-operator', 'widgets.example.com'),
    recordOf('ServiceAccount', 'db-operator'),
    recordOf('Node', 'n', { ownerReferences: [referenceTo('Secret', 'owner')] }),
  ];
  const { store, diagnosis } = settled(...before);
  expect(outcome(before, diagnosis)).toEqual(['known', 'known']);
  const { discovery } = store;
  store.setCoverage({ groupKind: 'Deployment.apps', state: 'forbidden' });
  store.setDiscovery({
    ...discovery,
    complete: false,
    kinds: discovery.kinds.filter(({ kind }) => kind !== 'Secret'),
  });
  expect(outcome(before, diagnosis)).toEqual(['unseen', 'unseen']);
});

test('a deletion that is only not stuck yet is not resolved', () => {
  const { clock, diagnose } = settled(held('a'));
  clock.now -= 59_000;
  expect(outcome([held('a')], diagnose())).toEqual(['lasts']);
});

test('of several clusters each is compared with its own, and one that was not scanned is named', () => {
  const { items } = JSON.parse(scanOf([held('a')]));
  const clusters = [PROD, { name: 'dev' }];
  const baseline = read(JSON.stringify({ items: [{ ...items[0], cluster: 'dev' }], clusters }));
  const { changes, resolved } = baseline.compare({ ...PROD, name: 'renamed' }, settled(held('a')).diagnosis);
  expect([[...changes.values()], resolved, baseline.uncompared()]).toEqual([['new'], [], ['dev']]);
});

test('a file is read as PowerShell saves it', () => {
  const baseline = read(`\ufeff${scanOf([held('a')])}\r\n`, 'utf16le');
  expect([...baseline.compare(PROD, settled(held('a')).diagnosis).changes.values()]).toEqual(['known']);
});

test.each([
  ['', /is empty/],
  ['Reading prod…\n{}', /standard error was saved with it/],
  ['SEVERITY   TYPE', /is not JSON/],
  ['{"kind":"List","items":[{"kind":"Pod"}]}', /is not a scan \(items\[0\]\.id/],
  ['{"items":[]}', /is not a scan \(clusters/],
])('the file %j is refused with its cause', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
