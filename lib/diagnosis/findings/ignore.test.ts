import { expect, test } from 'vitest';
import { EPOCH, heldBy, iso, recordOf, STUCK_AFTER, world } from '@/lib/diagnosis/testing/world';
import { diagnosisConfigSchema, type IgnoreRule } from '@/lib/model/diagnosis/config';
import { settingsFor } from './ignore';

function ignoring(...ignore: IgnoreRule[]) {
  const { store, clock, diagnosis } = world(diagnosisConfigSchema.parse({ ignore }));
  for (const name of ['a', 'b']) store.upsert(recordOf('ConfigMap', name, heldBy(`example.com/${name}`)));
  clock.now += STUCK_AFTER;
  const findings = () => diagnosis.findings().map(({ finding }) => finding);
  return {
    clock,
    diagnosis,
    findings,
    names: () =>
      findings()
        .map(({ objects }) => objects[0]!.name)
        .sort(),
  };
}

test('an id hides that finding alone, if the rest of the rule fits too', () => {
  const { id } = ignoring()
    .findings()
    .find(({ objects }) => objects[0]!.name === 'a')!;
  expect(ignoring({ id, reason: 'Known' }).names()).toEqual(['b']);
  expect(ignoring({ id, namespace: 'other' }).names()).toEqual(['a', 'b']);
});

test('a rule runs out with no event, and a day lasts to its end', () => {
  const { clock, names, diagnosis } = ignoring({ name: 'a', until: iso(EPOCH).slice(0, 10) });
  expect(names()).toEqual(['b']);
  expect(diagnosis.nextChangeAt()).toBeLessThanOrEqual(EPOCH + 86_400_000);
  clock.now = EPOCH + 86_399_000;
  expect(names()).toEqual(['b']);
  clock.now += 1000;
  expect(names()).toEqual(['a', 'b']);
});

test('a cluster gets the rules that name it and have not run out', () => {
  const ignore = [
    { cluster: 'prod-*' },
    { cluster: 'dev' },
    { name: 'a', until: '2001-01-01' },
    { name: 'b' },
  ];
  expect(settingsFor('prod-eu', { stuckAfter: 0, config: { ignore } }).config?.ignore).toEqual([
    ignore[0],
    ignore[3],
  ]);
});

test.each([
  [{ reason: 'Known', until: '2030-01-01' }, /would ignore every finding/],
  [{ name: 'a', until: '01/02/2030' }, /Give a day such as/],
  [{ name: 'a', until: '2030-02-30' }, /Give a day such as/],
  [{ name: 'a', until: '2030-01-01T09:00:00' }, /with its zone/],
  [{ id: 1234567890123456 }, /put it in quotes/],
  [{ id: '9f2c41d0' }, /whole id/],
])('the rule %j is refused', (rule, message) => {
  expect(diagnosisConfigSchema.safeParse({ ignore: [rule] }).error?.issues[0]?.message).toMatch(message);
});
