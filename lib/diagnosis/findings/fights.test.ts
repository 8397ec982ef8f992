import { expect, test } from 'vitest';
import { entryOf } from '@/lib/diagnosis/testing/footprints';
import { recordOf, referenceTo, settled, STUCK_AFTER } from '@/lib/diagnosis/testing/world';

test('two undoings of a status are no fight', () => {
  const versions = ['router', 'auditor', 'router'].map((manager) =>
    recordOf('Widget', 'route', { managedFields: [entryOf(manager, { status: ['phase'] })] }),
  );
  expect(settled(...versions).findings(versions[0]!)).toEqual([]);
});

test('one move to another owner is no fight, even once the first has gone', () => {
  const owners = ['first', 'second'].map((name) => recordOf('ConfigMap', name));
  const versions = owners.map(({ name, uid }) =>
    recordOf('Secret', 'moved', {
      ownerReferences: [referenceTo('ConfigMap', name, { controller: true })],
      managedFields: [entryOf('operator', { owners: [uid] })],
    }),
  );
  const { clock, store, diagnosis } = settled(...owners, ...versions);
  expect(diagnosis.findings()).toEqual([]);
  store.remove(owners[0]!);
  clock.now += STUCK_AFTER;
  expect(diagnosis.findings()).toEqual([]);
});
