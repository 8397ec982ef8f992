import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { json, list, object } from '@/lib/dump/testing/saved';
import { expect, test } from '../fixtures';
import { runCli, type Server } from '../support/product';

const SECRET = 'must-never-be-shown';
const held = object('v1 Secret', 'shop/held', {
  deletionTimestamp: '2026-03-01T10:00:00Z',
  finalizers: ['backup.example.com/export'],
  annotations: { 'kubectl.kubernetes.io/last-applied-configuration': SECRET },
});
const SAVED = json(
  list([held, object('v1 Secret', 'shop/newest', { creationTimestamp: '2026-03-01T12:00:00Z' })]),
);

async function get(server: Server, path: string) {
  return (await fetch(`${server.url}/api/v1/${path}`)).json();
}

async function drag(page: Page, name: string, content: string) {
  const dataTransfer = await page.evaluateHandle(
    ([name, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [name, content],
  );
  await page.dispatchEvent('body', 'dragenter', { dataTransfer });
  await expect(page.getByText('Drop a dump to open it')).toBeVisible();
  await page.dispatchEvent('body', 'drop', { dataTransfer });
}

test('--from serves a dump under its own clock', async ({ serve, folder }) => {
  const path = join(folder, 'shop.json');
  writeFileSync(path, SAVED);
  const server = await serve(['--from', path]);
  expect((await get(server, 'clusters')).items).toMatchObject([
    { name: 'shop.json', mode: 'dump', now: '2026-03-01T12:00:00.000Z', objectCount: 2 },
  ]);
  const detail = await get(server, `clusters/shop.json/objects/${encodeURIComponent(held.metadata.uid)}`);
  expect(detail).toMatchObject({ deletion: { state: 'stuck' }, finalizers: [{ verdict: 'unknown' }] });
  expect(JSON.stringify(detail) + server.logs()).not.toContain(SECRET);
});

test('a broken --from ends the server with the file and line', async ({ folder }) => {
  const path = join(folder, 'shop.json');
  writeFileSync(path, SAVED.replace('"items": [', '"items": [,'));
  expect(await runCli(['serve', '--port', '0', '--from', path])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('shop.json, line 3'),
  });
});

test('a broken kubeconfig is an error, never the sample', async ({ serve, folder }) => {
  const path = join(folder, 'config');
  writeFileSync(path, 'contexts: [');
  const server = await serve([], { env: { KUBECONFIG: path }, waitFor: '/api/v1/clusters' });
  expect(await get(server, 'clusters')).toMatchObject({
    items: [],
    setup: { message: expect.stringContaining(path) },
  });
});

test('with no kubeconfig the sample opens, and a dump can be dropped on it', async ({ serve, page }) => {
  const server = await serve([]);
  await page.goto(server.url);
  const notice = page.getByRole('complementary', { name: 'Notice' });
  await expect(notice).toContainText('recorded sample');
  await expect(notice).toContainText('KUBECONFIG');
  await expect(page.getByText('Platform eu-west').first()).toBeVisible();

  await drag(page, 'cut.json', SAVED.slice(0, 100));
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('alert')).toContainText('cut.json, line 6');
  expect((await new AxeBuilder({ page }).include('[role=dialog]').analyze()).violations).toEqual([]);
  await dialog.getByRole('button', { name: 'Dismiss' }).click();

  await drag(page, 'shop.json', SAVED);
  await expect(page).toHaveURL(/cluster=shop\.json-/);
  await expect(notice).toContainText('This is a dump');
  await expect(page.getByText('Secret held').first()).toBeVisible();

  await page.getByRole('button', { name: 'Menu' }).click();
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Open a dump…' }).click();
  await (
    await chooser
  ).setFiles({ name: 'chosen.json', mimeType: 'application/json', buffer: Buffer.from(SAVED) });
  await expect(page).toHaveURL(/cluster=chosen\.json-/);
});

test('an upload is its sender’s alone, and old ones make room for new', async ({ serve, folder }) => {
  const path = join(folder, 'shop.json');
  writeFileSync(path, SAVED);
  const { url } = await serve(['--from', path, '--auth', 'proxy', '--trusted-proxy', '127.0.0.1']);
  const as = (user: string, route: string, init = {}) =>
    fetch(`${url}/api/v1/${route}`, { ...init, headers: { 'x-forwarded-user': user } });
  const upload = async (user: string) => {
    const response = await as(user, 'dumps?filename=shop.json', { method: 'POST', body: SAVED });
    expect(response.status).toBe(201);
    return (await response.json()).name;
  };
  const statusOf = async (user: string, name: string) => (await as(user, `clusters/${name}/findings`)).status;

  const [first, theirs] = [await upload('sender'), await upload('other')];
  expect([await statusOf('sender', first), await statusOf('other', first)]).toEqual([200, 404]);
  for (let count = 0; count < 4; count++) await upload('sender');
  expect([await statusOf('sender', first), await statusOf('other', theirs)]).toEqual([404, 200]);
});
