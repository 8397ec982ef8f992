import { expect, test } from '../fixtures';
import { compareWithCollector, totalsOf } from './differential/compare';

test('forecasts of random actions on random graphs match the real garbage collector', async ({
  startCluster,
}) => {
  // A few more than 100, since now and then a whole graph is collected before its action.
  const indexes = Array.from({ length: 106 }, (_, index) => index);
  const { trials, wrong } = await compareWithCollector(await startCluster(), 'spec', indexes);

  expect(wrong.join('\n\n')).toBe('');
  expect(trials.length).toBeGreaterThanOrEqual(100);
  expect(new Set(trials.map(({ action }) => action.type)).size).toBe(5);
  const { objects, gone, stuck, uncertain } = totalsOf(trials);
  expect(Math.min(gone, stuck)).toBeGreaterThan(30);
  expect(uncertain / objects).toBeLessThanOrEqual(0.05);
});
