// Makes the pictures of the README and the walk-through, by following it on the demo cluster.
import { join } from 'node:path';
import { chromium, expect } from '@playwright/test';
import { ControlPlane } from '../cluster/control-plane';
import { seenBy, stageDemo } from '../demo/stage-demo';
import { stageSixBlockers } from '../scenarios/45-six-blockers';
import { CHROMIUM_FLAGS, findChromium } from '../support/chromium';
import { Server } from '../support/product';
import { Screen } from './screen';

const DOCS = join(import.meta.dirname, '../../docs');
const eventually = expect.configure({ timeout: 120_000 });

await using cleanup = new AsyncDisposableStack();
const cluster = cleanup.adopt(await ControlPlane.start({ context: 'demo' }), (started) => started.stop());
const server = await Server.start(['--kubeconfig', cluster.kubeconfig, '--stuck-after', '5s']);
cleanup.defer(() => server.dispose());
const { platformChain, shop } = await stageDemo(cluster, seenBy(server, cluster));

const browser = cleanup.use(await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS }));
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 });
const ui = new Screen(page, server.url);
await page.goto(`${server.url}/?uid=${platformChain.platform.metadata.uid}`);
await eventually(ui.finding('Node compute-17')).toBeVisible();
await eventually(ui.card('Platform', 'eu-west')).toContainText('stuck');
const remove = ui.details.getByRole('button', { name: 'Remove finalizer', exact: true });
await eventually(remove).toBeEnabled();
await page.screenshot({ path: join(DOCS, 'screenshot.png') });
const picture = (name: string) => page.screenshot({ path: join(DOCS, `images/${name}.png`), scale: 'css' });

await page.getByRole('button', { name: 'Share', exact: true }).click();
const link = await ui.dialog.getByLabel('Link', { exact: true }).inputValue();
await ui.dialog.screenshot({ path: join(DOCS, 'images/share.png'), scale: 'css' });
await ui.dialog.getByRole('button', { name: 'Close' }).click();

await remove.click();
await eventually(page.getByRole('heading', { name: 'The Platform has left the cluster' })).toBeVisible();
await picture('fixed');

await page.goto(link);
await eventually(page.getByRole('region', { name: 'Now' })).toContainText('Resolved');
await eventually(ui.card('Platform', 'eu-west')).toBeVisible();
await picture('incident');

await page.setViewportSize({ width: 1600, height: 960 });
await ui.openMap('shop', `&uid=${shop.crashing.metadata.uid}`);
await eventually(ui.map.getByText('mounts')).toBeVisible();
await eventually(page.getByRole('link', { name: 'shop 1 failing' })).toBeVisible();
await picture('map');

await page.goto(`${server.url}/?tab=browse&uid=${shop.deletedKey.metadata.uid}`);
await eventually(ui.section('Saved manifest')).toContainText('None');
await eventually(page.getByRole('list', { name: 'deletions' })).toContainText('eu-west');
await picture('deleted');
await ui.details.getByRole('link', { name: 'See it as it was' }).click();
await eventually(ui.card('Deployment', 'coupons')).toContainText('gone since');
await eventually(ui.section('Owners')).toBeVisible();
await eventually(page.getByRole('list', { name: 'deletions' })).toContainText('later');
await picture('past');

// It harms a whole cluster, so it gets its own.
const other = cleanup.adopt(await ControlPlane.start({ context: 'prod-eu' }), (started) => started.stop());
const { namespace } = await stageSixBlockers(other);
await server.stop();
await server.start(['--kubeconfig', other.kubeconfig, '--stuck-after', '5s']);
await page.setViewportSize({ width: 1440, height: 1240 });
await page.goto(`${server.url}/?uid=${namespace.metadata.uid}`);
await eventually(page.getByRole('button', { name: 'Run 6 steps' })).toBeVisible();
await eventually(ui.card('Pod', 'ledger')).toContainText('stuck');
await picture('runbook');
console.log(`Wrote the pictures in ${DOCS}`);
