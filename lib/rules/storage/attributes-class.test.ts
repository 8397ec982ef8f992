import { expect, test } from 'vitest';
import { heldBy, recordOf, settled } from '@/lib/diagnosis/testing/world';

const FINALIZER = 'kubernetes.io/vac-protection';
const held = recordOf('VolumeAttributesClass', 'fast', heldBy(FINALIZER));
const claim = (name: string, volumeAttributesClassName: string) =>
  recordOf('PersistentVolumeClaim', name, {}, { spec: { volumeAttributesClassName } });

test('a class waits for the claim that uses it, and for no other', () => {
  const { stuckOn } = settled(held, claim('data', 'fast'), claim('logs', 'slow'));
  expect(stuckOn(held)).toEqual(['class-in-use PersistentVolumeClaim/data']);
});

test('a class whose users cannot be listed is not taken to be unused', () => {
  const { store, stuckOn, diagnosis } = settled(held);
  expect(diagnosis.blockerOf(held, FINALIZER)).toBeUndefined();
  store.setCoverage({ groupKind: 'PersistentVolumeClaim', state: 'forbidden' });
  expect(stuckOn(held)).toEqual(['unseen VolumeAttributesClass/fast']);
  expect(diagnosis.blockerOf(held, FINALIZER)?.summary).toContain('PersistentVolumeClaims');
});
