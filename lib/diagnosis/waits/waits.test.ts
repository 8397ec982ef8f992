import { expect, test } from 'vitest';
import { entryOf, footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { heldBy, recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';

test('a dead controller is the cause, whatever its terminating dependents do', () => {
  const lease = footprintsIn('shop').expiredLease('gone-operator', 'gone-operator-5f7b9c6d4-m2x8q_1');
  const widget = recordOf('Widget', 'one', {
    ...heldBy('example.com/cleanup'),
    managedFields: [entryOf('gone-operator', { finalizers: ['example.com/cleanup'] })],
  });
  const child = recordOf('ConfigMap', 'child', {
    ...heldBy('other.test/hold'),
    ownerReferences: [referenceTo('Widget', 'one', { controller: true })],
  });
  expect(settled(...lease, widget, child).stuckOn(widget)).toEqual(['finalizer Widget/one']);
});

test('a paused object says so', () => {
  const annotations = { 'crossplane.io/paused': 'true' };
  const paused = recordOf('ConfigMap', 'paused', { ...heldBy('example.com/hold'), annotations });
  expect(settled(paused).detail(paused)?.deletion?.causes[0]?.advice.summary).toContain(
    'crossplane.io/paused',
  );
});
