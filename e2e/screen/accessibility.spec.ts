import { DATABASE_FINALIZER } from '../demo/platform-chain';
import { expect, test } from './fixtures';

for (const colorScheme of ['light', 'dark'] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ demo, ui, page }) => {
    await page.emulateMedia({ colorScheme });
    await ui.open(demo.platformChain.platform);
    await expect(ui.details.getByRole('button', { name: 'Remove finalizer' })).toBeEnabled();
    await ui.expectAccessible();

    await ui.search('orders');
    await expect(ui.dialog.getByRole('option').first()).toBeVisible();
    await ui.expectAccessible();

    await page.goto(`${ui.url}/?page=finalizers&finalizer=${DATABASE_FINALIZER}&tab=browse`);
    await expect(ui.section('On 2 objects')).toBeVisible();
    await ui.expectAccessible();

    await page.getByRole('link', { name: 'Overview' }).click();
    await page.getByRole('button', { name: 'Namespace: All' }).click();
    await expect(page.getByRole('option', { name: 'payments' })).toBeVisible();
    await ui.expectAccessible();
  });
}

test('the keyboard reaches every node of the graph, and then the answer', async ({ demo, ui, page }) => {
  await ui.open(demo.platformChain.platform);
  await page.getByRole('button', { name: 'Fit' }).focus();
  for (const [key, node] of [
    ['Tab', ui.card('Platform', 'eu-west')],
    ['ArrowDown', ui.card('Tenant', 'acme')],
    ['ArrowDown', ui.card('Database', 'orders')],
    ['ArrowDown', ui.finalizer(DATABASE_FINALIZER)],
    ['ArrowRight', ui.card('ConfigMap', '24 ConfigMaps')],
    ['ArrowDown', ui.card('Secret', 'shared-ca')],
  ] as const) {
    await page.keyboard.press(key);
    await expect(node).toBeFocused();
  }
  await page.keyboard.press('Enter');
  await ui.expectSelected('shared-ca');
  await expect(ui.card('Secret', 'shared-ca')).toBeFocused();
  await page.keyboard.press('Tab');
  await expect(ui.details.locator(':focus')).toHaveCount(1);
});

test('from a finding, the keyboard can skip the list and the graph', async ({ ui, page }) => {
  await page.goto(`${ui.url}/?tab=stuck`);
  await ui.finding('Bucket invoices-2025').press('Enter');
  await ui.expectSelected('invoices-2025');
  await page.keyboard.press('Tab');
  await expect(ui.findings.getByRole('button', { name: 'Skip to the details' })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(ui.details).toBeFocused();
  await page.setViewportSize({ width: 1440, height: 400 });
  await page.keyboard.press('PageDown');
  await expect(ui.details.getByRole('heading', { level: 2 })).not.toBeInViewport();
});

test('every tab is whole at 1024 px', async ({ ui, page }) => {
  await page.setViewportSize({ width: 1024, height: 768 });
  await page.goto(`${ui.url}/?page=overview`);
  await expect(ui.tab('Stuck')).toHaveText(/\d/);
  const lists = page.getByRole('navigation', { name: 'Lists' });
  expect(await lists.evaluate((nav) => nav.scrollWidth - nav.clientWidth)).toBe(0);
  await expect(ui.tab('Browse')).toBeInViewport({ ratio: 1 });
});

test('the chosen theme outlasts a reload', async ({ ui, page }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.goto(`${ui.url}/?page=overview`);
  await expect(page.getByRole('region', { name: 'Namespaces' })).toBeVisible();
  const light = await background();
  await page.getByRole('button', { name: 'Menu' }).click();
  await page.getByRole('button', { name: 'Switch light and dark' }).click();
  const dark = await background();
  expect(dark).not.toBe(light);
  expect(await (await page.reload())!.text()).toContain('data-theme="dark"');
  expect(await background()).toBe(dark);
});

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true });

  test('the answer comes first, and the graph and the findings are a tap away', async ({
    demo,
    ui,
    page,
  }) => {
    const pane = (name: string) =>
      page.getByRole('navigation', { name: 'Panes' }).getByRole('button', { name });
    await ui.open(demo.platformChain.platform);
    await pane('Graph').tap();
    await expect(ui.card('Database', 'orders')).toBeInViewport({ ratio: 1 });
    await ui.card('Database', 'orders').tap();
    await ui.expectSelected('orders');
    await pane('Findings').tap();
    await ui.finding('invoices-2025').tap();
    await ui.expectSelected('invoices-2025');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

    await test.step('each tap shows what it asks for, also when that is already chosen', async () => {
      const kinds = page.getByRole('list', { name: 'Kinds' });
      await pane('Findings').tap();
      await ui.finding('invoices-2025').tap();
      await expect(ui.details).toBeVisible();
      await pane('Findings').tap();
      await ui.tab('Browse').tap();
      await kinds.getByRole('link', { name: 'StatefulSet' }).tap();
      await expect(page.getByRole('list', { name: 'StatefulSets' })).toBeVisible();

      await page.goto(`${ui.url}/?page=overview&tab=browse`);
      await page.getByRole('link', { name: /^All .*kinds/ }).tap();
      await expect(kinds).toBeVisible();
    });
  });
});
