import { expect, test } from 'vitest';
import { EPOCH, iso, recordOf, world } from '@/lib/diagnosis/testing/world';

function causeWhenWidgetsAre(state: 'failed' | 'forbidden') {
  const { store, clock, diagnosis } = world();
  store.upsert(recordOf('CustomResourceDefinition', 'widgets.example.com'));
  store.upsert(
    recordOf(
      'Namespace',
      'shop',
      { deletionTimestamp: iso(EPOCH) },
      { spec: { finalizers: ['kubernetes'] } },
    ),
  );
  store.setCoverage({ groupKind: 'Widget.example.com', state, message: 'storage is (re)initializing' });
  clock.now += 3_600_000;
  return diagnosis.detail('Namespace/shop')!.deletion!.causes[0]!;
}

test('a kind that fails to list names its CRD and the reason, and asks for no wider rights', () => {
  const { object, summary, advice } = causeWhenWidgetsAre('failed');
  expect(object.name).toBe('widgets.example.com');
  expect(summary).toContain('storage is (re)initializing');
  expect(advice.summary).not.toContain('rights');
});

test('a kind that is forbidden is a matter of rights', () => {
  expect(causeWhenWidgetsAre('forbidden').advice.summary).toContain('wider rights');
});
