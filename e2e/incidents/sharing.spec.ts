import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import { auditEndpoint } from '@/lib/model/api/audit';
import { incidentsEndpoint } from '@/lib/model/api/incidents';
import { expect, test } from '../fixtures';
import { Client } from './client';
import { FINALIZER, flagsFor, stageHeld, stageStuckChain, unreachable } from './staging';

const NOTES = 'Paged <b>on-call</b>\n# [not a link](https://example.com)';

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')).toEqual([]);
}

async function expectFrozenChain(page: Page): Promise<void> {
  await expect(page.getByRole('banner')).toContainText(/Captured .* by /);
  await expect(page.getByRole('region', { name: 'Details' })).toContainText(FINALIZER);
  const graph = page.getByRole('region', { name: 'Graph' });
  for (const node of ['tenant', 'orders', FINALIZER]) await expect(graph).toContainText(node);
  await expect(page.getByRole('button', { name: /^Remove/ })).toHaveCount(0);
}

async function exported(page: Page, format: string): Promise<{ name: string; buffer: Buffer }> {
  await page.getByRole('button', { name: 'Export' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: format }).click(),
  ]);
  return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
}

test('a shared incident outlives its objects and its server, and travels as a file', async ({
  browser,
  cluster,
  context,
  page,
  serve,
}) => {
  const server = await serve(flagsFor(cluster));
  const client = new Client(server, cluster);
  const s = await cluster.namespace('sharing');
  const { tenant, orders } = await stageStuckChain(s, client);

  const link = await test.step('Share copies a link, and says that it is for this machine', async () => {
    await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.goto(`${server.url}/?uid=${tenant.metadata.uid}`);
    await page.getByRole('button', { name: 'Share' }).dblclick({ delay: 100 });
    const dialog = page.getByRole('dialog', { name: 'Link copied' });
    await expect(dialog).toContainText('works only on this machine');
    await Promise.all([
      page.waitForEvent('download'),
      dialog.getByRole('button', { name: 'Download file' }).click(),
    ]);
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    await dialog.getByRole('link', { name: 'Open incident' }).click();
    await expect(page).toHaveURL(copied);
    expect((await client.call(incidentsEndpoint)).items).toHaveLength(1);
    return copied;
  });

  await test.step('it takes a title and notes, and follows the fix', async () => {
    await expect(page.getByRole('region', { name: 'Now' })).toContainText('Still stuck');
    await expect(page.getByRole('link', { name: 'Open live view' })).toHaveAttribute(
      'href',
      new RegExp(tenant.metadata.uid),
    );
    await page.getByRole('button', { name: 'Edit title and notes' }).click();
    await page.getByRole('textbox', { name: 'Title' }).fill('Tenant will not go');
    await page.getByRole('textbox', { name: 'Notes' }).fill(NOTES);
    await page.mouse.click(5, 500);
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Edit title and notes' }).click();
    await page.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByRole('heading', { name: 'Tenant will not go' })).toBeVisible();
    expect(await client.removeFinalizer(orders)).toMatchObject({ outcome: 'done' });
    await expect(page.getByRole('region', { name: 'Now' })).toContainText('Resolved');
    const [shared] = (await client.call(incidentsEndpoint)).items;
    expect((await client.call(auditEndpoint)).items).toMatchObject([{ user: shared!.capturedBy }]);
  });

  await page.close();
  await server.restart();
  await using laterContext = await browser.newContext();
  const later = await laterContext.newPage();

  await test.step('after a restart, a new browser sees the graph, "resolved" and the action', async () => {
    await later.goto(link);
    await expectFrozenChain(later);
    await expect(later.getByText(NOTES)).toBeVisible();
    await expect(later.getByRole('region', { name: 'Now' })).toContainText('Resolved');
    await expect(later.getByRole('region', { name: 'Actions since' })).toContainText(
      new RegExp(`${FINALIZER}.*orders.*done.*${s.namespace}`),
    );
    await expectAccessible(later);
  });

  const file = await test.step('it exports as Markdown, PNG and JSON', async () => {
    const markdown = await exported(later, 'Markdown');
    expect(markdown.name).toMatch(/^incident-tenant-will-not-go-\w+\.md$/);
    expect(markdown.buffer.toString()).toMatch(
      /^# Tenant will not go\n[^]*Resolved[^]*Paged \\<b\\>[^]*## Actions since[^]*orders.* in sharing.*done/,
    );
    // The picture is drawn from a copy of the cards. Type of another size there opens gaps inside names.
    await later.setViewportSize({ width: 1280, height: 800 });
    const copies = await later.evaluateHandle(() => {
      const serialised: string[] = [];
      const serialise = XMLSerializer.prototype.serializeToString;
      XMLSerializer.prototype.serializeToString = function (node) {
        return serialised[serialised.push(serialise.call(this, node)) - 1]!;
      };
      return serialised;
    });
    expect((await exported(later, 'PNG')).buffer.subarray(1, 4).toString()).toBe('PNG');
    const drawn = (await copies.jsonValue()).join().match(/(?<=[ "]font-size: )[\d.]+px/g);
    const shown = await later
      .locator('body *')
      .evaluateAll((elements) => elements.map((element) => getComputedStyle(element).fontSize));
    expect([...new Set(drawn!)].filter((size) => !shown.includes(size))).toEqual([]);
    return exported(later, 'JSON');
  });

  await test.step('a server that cannot reach the cluster opens the file', async () => {
    const other = await serve(flagsFor(await unreachable(cluster)), { waitFor: '/healthz' });
    await later.goto(`${other.url}/incidents`);
    await expect(later.getByText('No incidents yet')).toBeVisible();
    await later
      .locator('search input[type=file]')
      .setInputFiles({ name: file.name, mimeType: 'application/json', buffer: file.buffer.subarray(0, 500) });
    await expect(later.getByText(/was not opened.*cut short/)).toBeVisible();
    const dataTransfer = await later.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'incident.json'));
      return transfer;
    }, file.buffer.toString());
    await later.locator('body').dispatchEvent('drop', { dataTransfer });
    await expectFrozenChain(later);
    await expect(later.getByRole('region', { name: 'Now' })).toContainText('Unknown');
    await expect(later.getByRole('region', { name: 'Actions since' })).toContainText(FINALIZER);
  });
});

test('incidents are searched and deleted, and the audit log is filtered', async ({
  cluster,
  page,
  serve,
}) => {
  const server = await serve(flagsFor(cluster));
  const client = new Client(server, cluster);
  const s = await cluster.namespace('listing');
  const [billing, search] = await Promise.all([
    stageHeld(s, client, 'billing'),
    stageHeld(s, client, 'search'),
  ]);
  const id = await client.share(billing, 'Invoices stopped');
  await client.share(search);
  await client.removeFinalizer(billing);
  const leftover = await s.configMap('leftover');
  await client.sees(leftover);
  await client.perform({ type: 'delete', uids: [leftover.metadata.uid], propagation: 'Background' });

  await page.goto(`${server.url}/incidents`);
  const incidents = page.getByRole('list', { name: 'incidents' }).getByRole('link');
  await expect(incidents).toHaveText([/ConfigMap search/, /Invoices stopped/]);
  await expectAccessible(page);
  await page.getByRole('searchbox').fill('INVOICES');
  await expect(incidents).toHaveText([/Invoices stopped/]);
  await page.getByRole('button', { name: 'Delete Invoices stopped' }).click();
  await page.getByRole('button', { name: 'Delete incident' }).click();
  await expect(page.getByText('No incident matches')).toBeVisible();
  await page.goto(`${server.url}/incidents/${id}`);
  await expect(page.getByText('There is no such incident')).toBeVisible();

  await page.goto(`${server.url}/audit`);
  const writes = page.getByRole('list', { name: 'writes' }).locator('summary');
  await expect(writes).toHaveText([/leftover/, /billing/]);
  for (const { id, description, user, outcome } of (await client.call(auditEndpoint)).items) {
    const q = `${description.summary} ${user} ${outcome}`;
    expect((await client.call(auditEndpoint, { query: { q } })).items).toMatchObject([{ id }]);
  }
  await page.getByRole('combobox', { name: 'Action' }).selectOption('Remove finalizer');
  await page.reload();
  await expect(writes).toHaveText([/billing.*done/]);
  await writes.click();
  await expect(page.getByRole('region', { name: 'Before' })).toContainText(FINALIZER);
  await expect(page.getByRole('region', { name: 'After' })).toContainText('The object is gone');
  await expect(page.getByRole('region', { name: 'Verdict at the time' })).toContainText('unknown');
  await expectAccessible(page);
  await page.getByLabel('From').fill('2999-01-01');
  await expect(page.getByText('No write matches')).toBeVisible();
});
