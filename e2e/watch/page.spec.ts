import type { Page } from '@playwright/test';
import type { Plan } from '@/lib/model/actions/plan';
import { type KubeObject, NO_SUCH_UID, ownedBy } from '../cluster/objects';
import { expect } from '../fixtures';
import { Screen } from '../screen/screen';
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

test('in an outage the findings stay, marked stale, and a dead finalizer stays dead with its fix off', async ({
  cluster,
  startRelay,
  serve,
  page,
}) => {
  const s = await cluster.namespace('watch-outage');
  await s.crd('Topic');
  const operator = await s.running('broker', [`topics.${s.group}`], 'broker-leader');
  const held = await s.cr('Topic', 'held', { finalizers: [`${s.group}/cleanup`] }, 'broker');
  const absent = { apiVersion: 'absent.example.com/v1', kind: 'Thing', name: 'gone', uid: NO_SUCH_UID };
  await s.configMap('orphan', { ownerReferences: [absent] });
  for (const part of [operator, 'serviceaccount/broker', 'lease/broker-leader']) await s.delete(part);
  await s.delete(held);
  const relay = await startRelay(cluster);
  const server = await serve(['--kubeconfig', relay.kubeconfig(), '--stuck-after', '1s']);
  const ui = new Screen(page, server.url);
  await page.goto(`${server.url}/?ns=${s.namespace}&uid=${held.metadata.uid}`);
  const remove = ui.details.getByRole('button', { name: 'Remove finalizer', exact: true });
  await expect(remove).toBeEnabled();
  await expect(ui.tab('Orphans 1')).toBeVisible();

  const lift = relay.inject(() => ({ status: 503 }));
  relay.cut();
  await expect(noticeOf(page)).toContainText('this is what was last seen');
  await expect(ui.finding('Topic held')).toContainText('stale');
  await expect(ui.finalizer(`${s.group}/cleanup`, 'dead')).toBeVisible();
  await expect(remove).toBeDisabled();
  await ui.tab('Orphans 1').click();
  await expect(ui.finding('orphan')).toContainText('stale');

  lift();
  await expect(remove).toBeEnabled();
  await expect(ui.finding('orphan')).not.toContainText('stale');
});

test('an object whose kind is no longer served is out of sight, not deleted', async ({
  cluster,
  serve,
  page,
}) => {
  const s = await cluster.namespace('watch-unserved');
  const crd = await s.crd('Relic');
  const held = await s.cr('Relic', 'held', { finalizers: [FINALIZER] });
  await s.delete(held);
  const server = await serve(['--kubeconfig', cluster.kubeconfig, '--stuck-after', '1s']);
  const ui = new Screen(page, server.url);
  const setServed = (value: boolean) => s.patch(crd, [{ op: 'add', path: '/spec/versions/0/served', value }]);
  await ui.open(held);

  await setServed(false);
  await expect(page.getByRole('heading', { name: 'The Relic is no longer in sight' })).toBeVisible();
  await expect(page.getByRole('main')).toContainText('It may well still exist. Its CRD serves no version');
  await setServed(true);
  await expect(ui.cause(FINALIZER)).toBeVisible();

  await s.removeFinalizer(held, FINALIZER);
  await expect(page.getByRole('main')).toContainText('Its deletion is complete');
});
