import type { Locator, Page } from '@playwright/test';
import type { KubeObject } from '../cluster/objects';
import { expect } from '../fixtures';
import { until } from '../support/until';

/** Opens an object, once the server has it. */
export async function open(page: Page, url: string, { metadata: { uid } }: KubeObject): Promise<Locator> {
  await until(
    'the server to see the object',
    async () => (await fetch(`${url}/api/v1/clusters/local/objects/${uid}`)).ok,
  );
  await page.goto(`${url}/?cluster=local&uid=${uid}`);
  return page.getByLabel('Details', { exact: true });
}

/** Reads the open dialog's plan, types its phrase if it asks for one, and confirms. */
export async function confirm(page: Page): Promise<void> {
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('list', { name: 'Forecast' })).toBeVisible();
  const submit = dialog.locator('button[type=submit]');
  const phrase = dialog.locator('label code');
  if (await phrase.isVisible()) {
    await expect(submit).toBeDisabled();
    await dialog.getByLabel('to confirm').fill(await phrase.innerText());
  }
  await submit.click();
}

/** Presses a fix's button, goes through its dialog if it has one, and returns once the server has answered. */
export async function press(page: Page, button: Locator): Promise<void> {
  await expect(button).toBeEnabled();
  const asks = (await button.innerText()).endsWith('…');
  const answered = page.waitForResponse((response) => response.url().endsWith('/actions'));
  await button.click();
  if (asks) await confirm(page);
  expect((await answered).status()).toBe(200);
  await expect(page.getByText(/Writing…|Cancel the rest/)).toBeHidden();
}
