import type { Page } from '@playwright/test';
import type { Plan } from '@/lib/model/actions/plan';
import { type KubeObject, ownedBy } from '../cluster/objects';
import { expect } from '../fixtures';
import type { Seen } from './relay';
import { test } from './watcher';

const FINALIZER = 'example.com/hold';

const lightOf = (page: Page) => page.getByTitle('What Ownerscope can see').locator('> span').first();
const noticeOf = (page: Page) => page.getByRole('complementary', { name: 'Notice' });
const nodeOf = (page: Page, object: KubeObject) => page.locator(`[data-node="${object.metadata.uid}"]`);
const readsConfigMaps = ({ type, path }: Seen) => type !== 'other' && path.endsWith('/configmaps');

test('the page says what is stale and catches up by itself, also when the dashboard restarts', async ({
  cluster,
  startRelay,
  serve,
  page,
}) => {
  const s = await cluster.namespace('watch-page');
  const owner = await s.configMap('owner');
  const relay = await startRelay(cluster);
  const server = await serve(['--kubeconfig', relay.kubeconfig(), '--namespace', s.namespace]);
  await page.goto(`${server.url}/?uid=${owner.metadata.uid}`);
  await expect(lightOf(page)).toHaveText('Live');

  const outages = [
    {
      light: 'Partly stale',
      notice: 'Stale: ConfigMap.',
      async begin() {
        const lift = relay.inject((request) => (readsConfigMaps(request) ? { status: 500 } : undefined));
        relay.cut('configmaps');
        return lift;
      },
    },
    {
      light: 'Stale',
      notice: 'this is what was last seen',
      async begin() {
        const lift = relay.inject(() => ({ status: 503 }));
        relay.cut();
        return lift;
      },
    },
    {
      light: 'Stale',
      notice: 'No connection to the Ownerscope server',
      begin: () => server.stop('SIGKILL').then(() => () => server.start()),
    },
  ];
  for (const [index, { light, notice, begin }] of outages.entries()) {
    const end = await begin();
    await expect(lightOf(page)).toHaveText(light);
    await expect(noticeOf(page)).toContainText(notice);
    const missed = await s.configMap(`missed-${index}`, ownedBy(owner));
    await expect(nodeOf(page, owner)).toBeVisible();

    await end();
    await expect(nodeOf(page, missed)).toBeVisible();
    await expect(lightOf(page)).toHaveText('Live');
    await expect(noticeOf(page)).toBeHidden();
  }
});

test('no action rests on a watch that is broken, or that only looks quiet', async ({
  cluster,
  startRelay,
  serve,
  request,
}) => {
  const s = await cluster.namespace('watch-actions');
  const held = await s.configMap('held', { finalizers: [FINALIZER] });
  const relay = await startRelay(cluster);
  const server = await serve(['--kubeconfig', relay.kubeconfig(), '--namespace', s.namespace]);
  const api = `${server.url}/api/v1/clusters/${cluster.context}`;
  const action = { type: 'remove-finalizer', uids: [held.metadata.uid], finalizer: FINALIZER };
  const plan = async (): Promise<Plan> => (await request.post(`${api}/plans`, { data: { action } })).json();
  const perform = ({ digest, phrase }: Plan) =>
    request.post(`${api}/actions`, { data: { action, digest, phrase } });
  const gaps = async () => (await (await request.get(api)).json()).coverage.gaps.length;
  const confirmed = await plan();
  expect(confirmed.allowed).toBe(true);

  const mend = relay.inject((seen) => (readsConfigMaps(seen) ? { status: 500 } : undefined));
  relay.cut('configmaps');
  await expect.poll(gaps).toBe(1);
  expect(await plan()).toMatchObject({ allowed: false });
  expect((await perform(confirmed)).status()).toBeGreaterThanOrEqual(400);

  // The one-second watch that proves the way is let through.
  const thaw = relay.inject((seen) =>
    readsConfigMaps(seen) && Number(seen.query.get('timeoutSeconds')) > 1 ? { silent: true } : undefined,
  );
  mend();
  await expect.poll(gaps).toBe(0);
  // Unseen, this turns the removal into the end of the object.
  await s.delete(held);
  expect((await perform(confirmed)).status()).toBeGreaterThanOrEqual(400);
  expect((await s.get(held)).metadata.finalizers).toEqual([FINALIZER]);

  thaw();
  relay.cut('configmaps');
  await expect.poll(plan).toMatchObject({ allowed: true, forecast: { gone: [{ name: 'held' }] } });
  expect(await (await perform(await plan())).json()).toMatchObject({ results: [{ outcome: 'done' }] });
  expect(await s.isGone(held)).toBe(true);
});
