import { expect, test } from 'vitest';
import { heldBy, recordOf, settled } from '@/lib/diagnosis/testing/world';

test('objects that share a cause are one finding, whose id outlasts the first of them', () => {
  const objects = ['a', 'b', 'c'].map((name) => recordOf('ConfigMap', name, heldBy('example.com/hold')));
  const { store, detail } = settled(...objects);
  const ids = () => objects.flatMap((object) => detail(object)?.findings.map(({ id }) => id) ?? []);
  const [id] = ids();
  expect(ids()).toEqual([id, id, id]);
  store.remove(objects[0]!);
  expect(ids()).toEqual([id, id]);
});

test('a finding is the very same object while only others change', () => {
  const objects = ['a', 'b'].map((name) => recordOf('ConfigMap', name, heldBy(`example.com/${name}`)));
  const { store, diagnosis } = settled(...objects);
  const [before] = diagnosis.findingsOf(objects[1]!.uid);
  store.remove(objects[0]!);
  expect(diagnosis.findings()).toHaveLength(1);
  expect(diagnosis.findings()[0]).toBe(before);
});
