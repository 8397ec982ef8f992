import { expect, test } from 'vitest';
import { heldBy, recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';

function dependent(name: string, blockOwnerDeletion: boolean) {
  const ownerReferences = [referenceTo('ConfigMap', 'owner', { blockOwnerDeletion })];
  return recordOf('Secret', name, { ...heldBy('example.com/hold'), ownerReferences });
}

test('a dependent that does not block is not blamed', () => {
  const owner = recordOf('ConfigMap', 'owner', heldBy('foregroundDeletion'));
  const { stuckOn, detail } = settled(owner, dependent('bystander', false), dependent('blocker', true));
  expect(stuckOn(owner)).toEqual(['finalizer Secret/blocker']);
  expect(detail(owner)?.deletion?.clearsByItself.map(({ finalizer }) => finalizer)).toEqual([
    'foregroundDeletion',
  ]);
});
