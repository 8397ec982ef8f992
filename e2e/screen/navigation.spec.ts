import { DATABASE_FINALIZER } from '../demo/platform-chain';
import { expect, test } from './fixtures';

test('opens on the worst finding, and back, forward and a reload keep what was shown', async ({
  demo,
  ui,
  page,
}) => {
  await ui.open(demo.platformChain.platform);
  await expect(ui.finding('Platform eu-west')).toBeVisible();
  await page.goto(ui.url);
  await expect(ui.findings.getByRole('link').first()).toHaveAttribute('aria-current', 'true');

  await ui.finding('Platform eu-west').click();
  await ui.card('Database', 'orders').click();
  await ui.expectSelected('orders');
  await ui.card('ConfigMap', '24 ConfigMaps').click();
  const member = ui.card('ConfigMap', 'orders-shard-07');
  await expect(member).toBeVisible();

  await page.reload();
  await expect(member).toBeVisible();
  await page.goBack();
  await expect(ui.card('ConfigMap', '24 ConfigMaps')).toBeVisible();
  await expect(member).toBeHidden();
  await page.goBack();
  await ui.expectSelected('eu-west');
  await page.goForward();
  await ui.expectSelected('orders');
});

test('the view changes between the waits and the owner tree, and a forecast is painted on it', async ({
  demo,
  ui,
  page,
}) => {
  await ui.open(demo.platformChain.platform);
  const tenant = ui.card('Tenant', 'acme');
  await expect(tenant).toHaveAccessibleDescription(/Waits for Database orders/);
  await expect(ui.card('Deployment', 'db-operator')).toContainText('gone');
  await page.getByLabel('What the graph shows').selectOption('Owner tree');
  await expect(tenant).not.toHaveAccessibleDescription(/Waits for/);

  await ui.open(await demo.cluster.in('storefront').get('deployment/web'));
  await page.getByRole('button', { name: 'What if I delete' }).click();
  await expect(ui.card('Pod', '6 Pods')).toContainText('would go');
  await page.getByRole('radio', { name: 'Orphan' }).check();
  await expect(ui.card('Pod', '6 Pods')).toContainText('would stay');
  await page.keyboard.press('Escape');
  await expect(ui.graph).not.toContainText('would');
});

test('search finds objects as kubectl names them, and finalizers', async ({ ui, page }) => {
  await page.goto(`${ui.url}/?page=overview`);
  await ui.search('deploy/fraud');
  await page.keyboard.press('Enter');
  await ui.expectSelected('fraud-check');
  await expect(ui.section('Managed by')).toContainText('Helm');

  await ui.search('no-such-thing');
  await expect(ui.dialog).toContainText('Nothing in sight matches');
  await ui.dialog.getByRole('combobox').fill(DATABASE_FINALIZER);
  await ui.dialog.getByRole('option', { name: DATABASE_FINALIZER }).click();
  await expect(page.getByRole('row', { name: DATABASE_FINALIZER })).toContainText(/2 Databases.*1.*dead/);
  await expect(ui.section('On 2 objects')).toContainText(/orders.*terminating.*ledger/);
});

test('any object is reached by namespace and kind, and the namespace filters the findings', async ({
  ui,
  page,
}) => {
  await page.goto(`${ui.url}/?page=overview`);
  await page.getByRole('region', { name: 'Namespaces' }).getByRole('link', { name: 'payments' }).click();
  await expect(page.getByRole('heading', { name: 'Nothing is stuck' })).toBeVisible();
  await expect(ui.card('StatefulSet', 'ledger-db')).toBeVisible();
  await page.getByRole('link', { name: 'Overview' }).click();
  await expect(page.getByRole('region', { name: 'Owner trees' })).toContainText('ledger-db');

  await ui.tab('Browse').click();
  await page.getByRole('list', { name: 'Kinds' }).getByRole('link', { name: 'Pod 8' }).click();
  await page.getByLabel('Filter by name').fill('db-2');
  await expect(page).toHaveURL(/match=db-2/);
  await page.reload();
  await expect(page.getByRole('list', { name: 'Pods' }).getByRole('link')).toHaveCount(1);
  await page.getByRole('list', { name: 'Pods' }).getByRole('link', { name: 'ledger-db-2' }).click();
  await ui.expectSelected('ledger-db-2');
  await expect(ui.card('StatefulSet', 'ledger-db')).toBeVisible();

  await ui.tab('Stuck').click();
  await page.getByRole('button', { name: 'Namespace: payments' }).click();
  await page.keyboard.type('fin');
  await page.getByRole('option', { name: 'finance' }).click();
  await expect(ui.findings.getByRole('link')).toHaveText([/Bucket invoices-2025/]);
});

test('a link to what is not there says so, and leads on', async ({ ui, page }) => {
  await page.goto(`${ui.url}/?uid=no-such-uid`);
  await expect(page.getByRole('heading', { name: 'That object is not in sight' })).toBeVisible();
  await page.goto(`${ui.url}/?cluster=elsewhere`);
  await page.getByRole('link', { name: 'Open demo' }).click();
  await expect(page.getByRole('button', { name: 'Cluster: demo' })).toBeVisible();
});

test('the chosen namespace leads to its own objects, and hides no holder of a finalizer', async ({
  demo,
  ui,
  page,
}) => {
  const finalizer = 'spanning.example.com/hold';
  for (const name of ['spanning-a', 'spanning-b']) {
    const s = await demo.cluster.namespace(name);
    await s.configMap(`of-${name}`, { finalizers: [finalizer] });
    await s.delete(`namespace/${name}`);
  }
  await page.goto(`${ui.url}/?ns=spanning-b&page=overview`);
  await ui.findings.getByRole('link').click();
  await expect(ui.details.getByRole('heading', { level: 2 })).toHaveText(/spanning-b/);

  const { uid } = (await demo.cluster.in('spanning-a').get('configmap/of-spanning-a')).metadata;
  await page.goto(`${ui.url}/?ns=payments&uid=${uid}`);
  await ui.details.getByRole('link', { name: 'All its holders' }).click();
  await expect(ui.section('On 2 objects')).toBeVisible();
});

test('a namespace that does not exist is not called free of trouble', async ({ ui, page }) => {
  await page.goto(`${ui.url}/?ns=nope`);
  await expect(page.getByText('No namespace named nope is in sight').first()).toBeVisible();
  await expect(page.getByText('Nothing is stuck')).toBeHidden();
});

test('an open search picks up a new object', async ({ demo, ui, page }) => {
  const s = await demo.cluster.namespace('searched');
  await page.goto(`${ui.url}/?page=overview`);
  await ui.search('latecomer');
  await expect(ui.dialog).toContainText('Nothing in sight matches');
  await s.configMap('latecomer');
  await expect(ui.dialog.getByRole('option', { name: 'latecomer' })).toBeVisible();
});
