import { expect, test } from '../fixtures';
import { CLUSTER_OPTIONS, compareWithKubernetes, MOST_UNCERTAIN, totalsOf } from './differential/compare';

test('forecasts of random actions in random worlds match what happens, their hangs its diagnosis, and the history both', async ({
  startCluster,
}) => {
  test.setTimeout(480_000);
  // A few more than 100, since now and then a whole world is collected before its action.
  const indexes = Array.from({ length: 106 }, (_, index) => index);
  const { runs, wrong, history } = await compareWithKubernetes(
    await startCluster(CLUSTER_OPTIONS),
    'spec',
    indexes,
  );

  expect(wrong.join('\n\n')).toBe('');
  expect(runs.length).toBeGreaterThanOrEqual(100);
  expect(new Set(runs.map(({ action }) => action.type)).size).toBe(5);
  const { objects, gone, stuck, uncertain, hangs } = totalsOf(runs);
  expect(Math.min(gone, stuck)).toBeGreaterThan(30);
  expect(hangs).toBeGreaterThan(15);
  expect(uncertain / objects).toBeLessThanOrEqual(MOST_UNCERTAIN);
  expect(history.deletions).toBeGreaterThan(100);
  expect(history.unsettled / history.deletions).toBeLessThan(0.15);
  expect(history.pastObjects).toBeGreaterThan(objects * 0.95);
});
