import { CLUSTER_OPTIONS } from '../actions/differential/compare';
import { expect, test } from '../fixtures';
import { runInWorlds } from './differential/compare';

test('in random stuck worlds, a complete runbook reaches its goal and deletes nothing that it did not list', async ({
  startCluster,
}) => {
  test.setTimeout(480_000);
  const indexes = Array.from({ length: 40 }, (_, index) => index);
  const { runs, wrong } = await runInWorlds(await startCluster(CLUSTER_OPTIONS), 'spec', indexes);

  expect(wrong.join('\n\n')).toBe('');
  const complete = runs.filter(({ runbook }) => runbook.complete);
  expect(complete.length).toBeGreaterThanOrEqual(15);
  expect(complete.filter(({ runbook }) => runbook.steps.length > 1).length).toBeGreaterThanOrEqual(5);
});
