import { expect, test } from 'vitest';
import { entryOf } from '@/lib/diagnosis/testing/footprints';
import { EPOCH, recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';

const [a, b] = [recordOf('ConfigMap', 'a'), recordOf('ConfigMap', 'b')];
const UNREGISTER = ['example.com/unregister'];

/** One version of a Secret, all of whose owners and finalizers `manager` wrote. */
function child(manager: string, owners: string[], finalizers: string[] = [], at?: number) {
  const ownerReferences = owners.map((name) => referenceTo('ConfigMap', name));
  const entry = entryOf(manager, { at, finalizers, owners: ownerReferences.map(({ uid }) => uid) });
  return recordOf('Secret', 'child', { ownerReferences, finalizers, managedFields: [entry] });
}

const owned = child('shop-operator', ['a'], UNREGISTER);
const replaced = child('templater', [], [], EPOCH);

test('a replace that drops the owner and the finalizer is a loss', () => {
  expect(settled(a, owned, replaced).findings(owned)).toEqual(['ownership-lost']);
});

test('putting it all back ends the loss', () => {
  const restored = child('kubectl-patch', ['a'], UNREGISTER, EPOCH);
  expect(settled(a, owned, replaced, restored).findings(owned)).toEqual([]);
});

// A write that only removes leaves its manager's time as it was, and so has no name to it.
const WRITES = [
  ['alone', undefined],
  ['along with another change', EPOCH],
] as const;

test.each(WRITES)('one host letting go of a shared Secret, %s, is no loss', (_, at) => {
  const shared = child('host-operator', ['a', 'b']);
  expect(settled(a, b, shared, child('host-operator', ['b'], [], at)).findings(shared)).toEqual([]);
});

test.each(WRITES)('a controller dropping its own finalizer, %s, is no loss', (_, at) => {
  expect(settled(a, owned, child('shop-operator', ['a'], [], at)).findings(owned)).toEqual([]);
});
