import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { BLOCKING, ownedBy, ref } from '../cluster/objects';
import { expect, test } from '../fixtures';
import { Client, inCluster } from '../server/client';
import { Server } from '../support/product';
import { Relay } from '../watch/relay';
import { deletion, HOLD } from './operator';
import { confirm, open, press } from './screen';

let relay: Relay;
let server: Server;

test.beforeAll(async ({ cluster }) => {
  relay = await Relay.start(cluster);
  server = await Server.start(['--kubeconfig', relay.kubeconfig(), '--stuck-after', '5s']);
});
test.afterAll(async () => {
  await server?.dispose();
  await relay?.stop();
});

async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).include('[role=dialog]').analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
}

test('an object is adopted by an owner that is searched for, and the adoption is undone', async ({
  cluster,
  page,
}) => {
  const s = await cluster.namespace('page-adopt');
  const first = await s.secret('first-owner');
  const loose = await s.configMap('loose', ownedBy(first));
  await s.configMap('owner-below', ownedBy(loose));
  const owner = await s.workload('Deployment', 'owner-staying', 0);
  const details = await open(page, server.url, loose);

  await details.getByRole('button', { name: 'Adopt…' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('searchbox').fill('owner-');
  await dialog.getByRole('radio', { name: 'ConfigMap owner-below' }).check();
  await expect(dialog.getByRole('alert')).toContainText('cycle');
  await expect(dialog.getByRole('button', { name: 'Adopt' })).toBeDisabled();
  await dialog.getByRole('radio', { name: 'Deployment owner-staying' }).check();
  await dialog.getByRole('checkbox', { name: 'As its controller' }).check();
  await expect(dialog).toContainText('keeps Secret first-owner');
  await expectAccessible(page);
  await confirm(page);

  await expect(details.getByRole('region', { name: 'Owners' })).toContainText('owner-staying');
  const adopted = ref(owner, { controller: true, blockOwnerDeletion: false });
  expect((await s.get(loose)).metadata.ownerReferences).toEqual([ref(first), adopted]);

  const undo = page.getByRole('button', { name: 'Undo' });
  await undo.click();
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await undo.click();
  await confirm(page);
  await expect(details.getByRole('region', { name: 'Owners' })).not.toContainText('owner-staying');
  expect((await s.get(loose)).metadata.ownerReferences).toEqual([ref(first)]);
  await expect(undo).toBeHidden();

  await details.getByRole('region', { name: 'Owners' }).getByText('Drop the reference').click();
  await confirm(page);
  await expect.poll(async () => (await s.get(loose)).metadata.ownerReferences).toBeUndefined();
});

test('Back closes a dialog, and neither Undo nor a dialog forgets an object that has gone', async ({
  cluster,
  page,
}) => {
  const s = await cluster.namespace('page-gone');
  const owner = await s.configMap('gone-owner');
  const child = await s.configMap('child', ownedBy(owner));
  await s.secret('gone-adopter');
  const details = await open(page, server.url, owner);
  const dialog = page.getByRole('dialog');
  const adopt = details.getByRole('button', { name: 'Adopt…' });
  await page.getByRole('group', { name: 'Graph of owners' }).getByRole('button', { name: 'child' }).click();
  await expect(details.getByRole('heading', { level: 2 })).toHaveText('child');
  await adopt.click();
  await expect(dialog).toBeVisible();
  await page.goBack();
  await expect(dialog).toBeHidden();

  await page.goForward();
  await expect(details.getByRole('heading', { level: 2 })).toHaveText('child');
  await adopt.click();
  await dialog.getByRole('searchbox').fill('gone-adopter');
  await dialog.getByRole('radio', { name: 'Secret gone-adopter' }).check();
  await confirm(page);
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(dialog.getByRole('list', { name: 'Forecast' })).toBeVisible();
  await s.delete(child);
  await expect(page.getByText('has left the cluster')).toBeAttached();
  await confirm(page);
  await expect(dialog).toContainText('ConfigMap child has already gone');
  await expect(dialog).not.toContainText(child.metadata.uid);
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('status', { name: 'Adopted' })).toContainText('nothing to undo');
  await expect(page.getByRole('button', { name: 'Undo' })).toBeHidden();
});

test('a dialog whose plan has changed writes nothing, and shows the new plan', async ({ cluster, page }) => {
  const s = await cluster.namespace('page-changed');
  const owner = await s.configMap('owner');
  await open(page, server.url, owner);
  await page.getByRole('button', { name: 'What if I delete…' }).click();
  await page.getByRole('button', { name: 'Delete…', exact: true }).click();
  await expect(page.getByLabel('to confirm')).toBeVisible();
  await s.secret('newcomer', ownedBy(owner));
  await expect(page.getByText('newcomer').first()).toBeAttached();

  await confirm(page);
  await expect(page.getByRole('dialog')).toContainText(/The plan has changed.*Secret newcomer/);
  expect(await s.isGone(owner)).toBe(false);
  await confirm(page);
  await expect.poll(() => s.isGone('secret/newcomer')).toBe(true);
});

test('clearing many objects shows progress, and can be cancelled', async ({ cluster, page }) => {
  const s = await cluster.namespace('page-bulk');
  const finalizer = `${s.group}/cleanup`;
  await Promise.all(
    Array.from({ length: 80 }, (_, index) => s.configMap(`held-${index}`, { finalizers: [finalizer] })),
  );
  const stillHeld = async () =>
    (await s.list('configmaps')).filter(({ metadata }) => metadata.finalizers).length;
  let writes = 0;
  const lift = relay.inject(({ method, query }) =>
    method === 'PATCH' && !query.has('dryRun') && ++writes > 10 ? { status: 429, retryAfter: 1 } : undefined,
  );
  await page.goto(`${server.url}/?cluster=local&page=finalizers&finalizer=${encodeURIComponent(finalizer)}`);
  await page.getByRole('button', { name: 'Remove from 80 objects' }).click();
  await confirm(page);

  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText('10 done');
  await dialog.getByRole('button', { name: 'Cancel the rest' }).click();
  await expect(dialog).toContainText('Waiting for the writes that were under way');
  lift();
  await expect(dialog).toContainText('Cancelled');
  await expectAccessible(page);
  const pending = async () => (await new Client(server.url).get('/api/v1/audit?outcome=pending')).json.items;
  await expect.poll(pending).toEqual([]);
  const left = await stillHeld();
  expect(left).toBeGreaterThan(40);
  await expect(dialog.getByText(/^\d+ done$/)).toHaveText(`${80 - left} done`);

  await dialog.getByRole('button', { name: 'Done' }).click();
  await press(page, page.getByRole('button', { name: `Remove from ${left} objects` }));
  await expect(dialog.getByRole('list', { name: 'Results' }).getByRole('listitem')).toHaveCount(left);
  expect(await stillHeld()).toBe(0);
});

test('a read-only server paints a forecast, and sends no write or dry run', async ({
  cluster,
  page,
  serve,
}) => {
  const s = await cluster.namespace('page-read-only');
  const [owner, other] = [await s.configMap('owner'), await s.configMap('other')];
  await s.secret('held', { finalizers: [HOLD], ...ownedBy(owner, BLOCKING) });
  await s.secret('shared', { ownerReferences: [ref(owner), ref(other)] });
  const { url } = await serve(['--kubeconfig', relay.kubeconfig(), '--read-only']);
  const since = relay.requests.length;
  await open(page, url, owner);
  await page.getByRole('button', { name: 'What if I delete…' }).click();

  const panel = page.getByRole('dialog');
  await expect(panel.getByRole('row')).toHaveText(['KindGoHangStay', 'Secret11', 'ConfigMap1']);
  await expect(panel).toContainText('Secret shared stays: ConfigMap other owns it too.');
  const card = page
    .getByRole('group', { name: 'showing the forecast' })
    .getByRole('button', { name: 'ConfigMap owner' });
  await expect(card).toContainText('would go');
  await panel.getByRole('radio', { name: 'Foreground' }).check();
  await expect(card).toContainText('would hang');
  await expect(panel.getByRole('button', { name: 'Delete…' })).toBeDisabled();
  await expectAccessible(page);

  const answer = await new Client(url).perform(deletion(owner));
  expect([answer.status, answer.json.detail]).toEqual([403, expect.stringContaining('read-only')]);
  expect(
    relay.requests.slice(since).filter(({ method, path }) => method !== 'GET' && path.includes(s.namespace)),
  ).toEqual([]);
});

test('on a dump an action is rehearsed, labelled and reset', async ({ cluster, page, serve, folder }) => {
  const s = await cluster.namespace('page-rehearsal');
  const owner = await s.configMap('owner', { finalizers: [HOLD] });
  const child = await s.secret('child', ownedBy(owner));
  const bystander = await s.secret('bystander');
  await s.delete(owner);
  const file = join(folder, 'objects.json');
  writeFileSync(
    file,
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [await s.get(owner), child, bystander] }),
  );
  const { url } = await serve(['--from', file]);
  const client = new Client(url);
  const { name } = (await client.get('/api/v1/clusters')).json.items[0];
  const statusOfChild = async () =>
    (await client.get(inCluster(`/objects/${child.metadata.uid}`, name))).status;

  await page.goto(`${url}/?uid=${owner.metadata.uid}`);
  await press(page, page.getByRole('button', { name: 'Rehearse: remove finalizer' }));
  const bar = page.getByRole('status', { name: 'Rehearsal' });
  await expect(bar).toContainText('after 1 action');
  expect(await statusOfChild()).toBe(404);

  const shared = await client.send('POST', '/api/v1/incidents', {
    cluster: name,
    uid: bystander.metadata.uid,
  });
  const frozen = await page.context().newPage();
  await frozen.goto(`${url}/incidents/${shared.json.id}`);
  await expect(frozen.getByRole('heading', { name: /^Rehearsal: / })).toBeVisible();
  await expect(frozen.getByText('The cluster was never in this state')).toBeVisible();
  await frozen.close();

  await bar.getByRole('button', { name: 'Reset' }).click();
  await expect(page.getByRole('button', { name: 'Rehearse: remove finalizer' })).toBeEnabled();
  await expect(bar).toBeHidden();
  expect(await statusOfChild()).toBe(200);
});
