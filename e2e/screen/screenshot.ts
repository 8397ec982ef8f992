// Makes the README's picture from the demo cluster.
import { join } from 'node:path';
import { chromium, expect } from '@playwright/test';
import { ControlPlane } from '../cluster/control-plane';
import { seenBy, stageDemo } from '../demo/stage-demo';
import { CHROMIUM_FLAGS, findChromium } from '../support/chromium';
import { Server } from '../support/product';
import { Screen } from './screen';

const path = join(import.meta.dirname, '../../docs/screenshot.png');
const eventually = expect.configure({ timeout: 120_000 });

await using cleanup = new AsyncDisposableStack();
const cluster = cleanup.adopt(await ControlPlane.start({ context: 'demo' }), (started) => started.stop());
const server = await Server.start(['--kubeconfig', cluster.kubeconfig, '--stuck-after', '5s']);
cleanup.defer(() => server.dispose());
const { platformChain } = await stageDemo(cluster, seenBy(server, cluster));

const browser = cleanup.use(await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_FLAGS }));
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 });
const ui = new Screen(page, server.url);
await page.goto(`${server.url}/?uid=${platformChain.platform.metadata.uid}`);
await eventually(ui.finding('Node compute-17')).toBeVisible();
await eventually(ui.card('Platform', 'eu-west')).toContainText('stuck');
await eventually(ui.details.getByRole('button', { name: 'Remove finalizer', exact: true })).toBeEnabled();
await page.screenshot({ path });
console.log(`Wrote ${path}`);
