import AxeBuilder from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';
import type { KubeObject } from '../cluster/objects';

/** The dashboard as an operator meets it: by roles and names only. */
export class Screen {
  readonly findings: Locator;
  readonly graph: Locator;
  readonly map: Locator;
  readonly details: Locator;
  readonly dialog: Locator;

  constructor(
    readonly page: Page,
    readonly url: string,
  ) {
    this.findings = page.getByRole('list', { name: 'Findings' });
    this.graph = page.getByRole('group', { name: 'Graph of owners' });
    this.map = page.getByRole('group', { name: 'Map of owner trees' });
    this.details = page.getByRole('region', { name: 'Details' });
    this.dialog = page.getByRole('dialog');
  }

  async open({ metadata: { uid, name } }: KubeObject): Promise<void> {
    await this.page.goto(`${this.url}/?uid=${uid}`);
    await this.expectSelected(name);
  }

  async expectSelected(name: string): Promise<void> {
    await expect(this.details.getByRole('heading', { level: 2 })).toHaveText(name);
  }

  async openMap(namespace: string, rest = ''): Promise<void> {
    await this.page.goto(`${this.url}/?page=map&tab=browse&ns=${namespace}${rest}`);
    await expect(this.map.getByRole('group').first()).toBeVisible();
  }

  /** A card of the graph or the map by its kind and name, with any note between them. */
  card(kind: string, name: string): Locator {
    return this.graph.or(this.map).getByRole('button', { name: new RegExp(`^${kind} (.* )?${name}( |$)`) });
  }

  /** The header of one of the map's groups. */
  group(title: string): Locator {
    return this.map.getByRole('button', { name: new RegExp(`^${title} \\d+ objects?`) });
  }

  finalizer(name: string, verdict = ''): Locator {
    return this.graph.getByRole('button', { name: `Finalizer ${name}, ${verdict}` });
  }

  finding(text: string): Locator {
    return this.findings.getByRole('link', { name: text });
  }

  tab(name: string): Locator {
    return this.page.getByRole('navigation', { name: 'Lists' }).getByRole('link', { name });
  }

  section(title: string): Locator {
    return this.details.getByRole('region', { name: title });
  }

  cause(name: string): Locator {
    return this.details.getByRole('article', { name: `Cause: ${name}` });
  }

  async search(text: string): Promise<void> {
    await expect(this.page.getByRole('button', { name: 'Find any object' })).toBeVisible();
    await this.page.keyboard.press('ControlOrMeta+k');
    await this.dialog.getByRole('combobox').fill(text);
  }

  async expectAccessible(): Promise<void> {
    // The page has no frames, so axe needs no second page to gather them in.
    const { violations } = await new AxeBuilder({ page: this.page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'] })
      .analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(
      serious.map(({ id, nodes }) => [id, nodes.map(({ html, failureSummary }) => [html, failureSummary])]),
    ).toEqual([]);
  }
}
