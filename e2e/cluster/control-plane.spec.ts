import { expect, test } from '../fixtures';
import { ownedBy } from './objects';

test('a control plane resumes from its data, with a working garbage collector', async ({
  startCluster,
  folder,
}) => {
  const first = await startCluster({ dataDir: folder });
  const before = await first.namespace('kept');
  await before.secret('dependent', ownedBy(await before.configMap('owner')));
  await first.stop();

  const after = (await startCluster({ dataDir: folder })).in('kept');
  expect(await after.isGone('secret/dependent')).toBe(false);
  await after.delete('configmap/owner');
  await expect.poll(() => after.isGone('secret/dependent')).toBe(true);
});
