import type { Page } from '@playwright/test';
import { ControlPlane } from '../cluster/control-plane';
import type { Target } from '../cluster/scope';
import type { Stage } from '../cluster/stage';
import { seenBy } from '../demo/stage-demo';
import { expect, test } from '../fixtures';
import { SCENARIOS } from '../scenarios';
import { stageOf, stageScenarios } from '../scenarios/scenario';
import { Client, inCluster } from '../server/client';
import { Server } from '../support/product';
import { open, press } from './screen';
import { WRONG_FIXES } from './wrong-fixes';

test.describe.configure({ timeout: 480_000 });

let cluster: ControlPlane;
let server: Server;

test.beforeAll(async () => {
  cluster = await ControlPlane.start();
  server = await Server.start(['--kubeconfig', cluster.kubeconfig, '--stuck-after', '5s']);
  await stageScenarios(cluster, SCENARIOS, seenBy(server, cluster));
});
test.afterAll(async () => {
  await server?.dispose();
  await cluster?.stop();
});

const scenarioNumbered = (number: string) => SCENARIOS.find(({ namespace }) => namespace.startsWith(number))!;
const scenario = (number: string) => stageOf(cluster, scenarioNumbered(number));

/** Opens an object and presses the first button with that label, within the part of the page that has `inside`. */
async function fix(page: Page, s: Stage, target: Target, label: string | RegExp, inside?: string) {
  const details = await open(page, server.url, await s.get(target));
  const part = inside ? details.locator('article, li').filter({ hasText: inside }) : details;
  await press(page, part.getByRole('button', { name: label }).first());
}

async function allGo(s: Stage, ...targets: Target[]) {
  for (const target of targets) await expect.poll(() => s.find(target), { timeout: 120_000 }).toBeUndefined();
}

const ownersOf = async (s: Stage, target: Target) => (await s.get(target)).metadata.ownerReferences;

for (const [number, wrongFixesIn] of Object.entries(WRONG_FIXES))
  test(`every wrong fix of ${scenarioNumbered(number).namespace} is refused, or needs the typed phrase`, async () => {
    const client = new Client(server.url);
    for (const [action, answer] of await wrongFixesIn(scenario(number))) {
      const expected =
        answer === 'typed'
          ? { allowed: true, confirmation: 'typed' }
          : { allowed: false, refusal: expect.stringMatching(answer) };
      await expect.poll(() => client.plan(action), `${number} ${action.type}`).toMatchObject(expected);
      const { digest } = await client.plan(action);
      expect([409, 422]).toContain(
        (await client.send('POST', inCluster('/actions'), { action, digest })).status,
      );
    }
    expect((await client.get('/api/v1/audit')).json.items).toEqual([]);
  });

// Each builds on what those before it have cleared.
test.describe.serial(() => {
  test('a leftover APIService or webhook configuration is deleted from the page', async ({ page }) => {
    const [s09, s13, s27] = [scenario('s09'), scenario('s13'), scenario('s27')];
    await fix(page, s27, `namespace/${s27.namespace}`, 'Delete APIService');
    await fix(page, s13, 'configmap/release', 'Delete the configuration');
    await fix(page, s09, `certificates.${s09.group}/site`, 'Delete the configuration');
    await fix(page, s09, `certificates.${s09.group}/site`, 'Remove finalizer');
    await allGo(s09, `certificates.${s09.group}/site`);
  });

  test('the finalizer at the end of each chain is removed from the page', async ({ page }) => {
    const [s05, s08, s15] = [scenario('s05'), scenario('s08'), scenario('s15')];
    const chains: [Stage, string][] = [
      [s05, `namespace/${s05.namespace}`],
      [scenario('s04'), 'namespace/s04-namespace-cr-finalizer'],
      [scenario('s01'), 'deployment/web'],
      [scenario('s02'), 'node/s02-blocked'],
      [scenario('s06'), 'namespace/s06-namespace-own-finalizers-meta'],
      [scenario('s06'), 'namespace/s06-namespace-own-finalizers-spec'],
      [s08, `crd/buckets.${s08.group}`],
      [scenario('s12'), 'pod/report-0'],
    ];
    for (const [s, target] of chains) await fix(page, s, target, 'Remove finalizer');
    await fix(page, s15, `workloads.${s15.group}/api`, 'Remove finalizer', 'audit.example.com/archive');
    expect((await s15.get(`workloads.${s15.group}/api`)).metadata.finalizers).toEqual([
      `${s15.group}/teardown`,
    ]);

    await expect.poll(() => s05.isTerminating('configmap/ledger'), { timeout: 120_000 }).toBe(true);
    await fix(page, s05, `namespace/${s05.namespace}`, 'Remove finalizer', 'backup.example.com/export');
    for (const [s, target] of chains.slice(2)) await allGo(s, target);
  });

  test('one dead finalizer is cleared from all its objects from the page', async ({ page }) => {
    const [s02, s14] = [scenario('s02'), scenario('s14')];
    const [dead, alive] = (await s14.get('configmap/synced')).metadata.finalizers!;
    for (const finalizer of [dead!, `${s02.group}/decommission`]) {
      await page.goto(
        `${server.url}/?cluster=local&page=finalizers&finalizer=${encodeURIComponent(finalizer)}`,
      );
      await press(page, page.getByRole('button', { name: 'Remove from 2 objects' }));
      await expect(page.getByRole('dialog')).toContainText('2 done');
    }
    for (const name of ['synced', 'not-yet-deleted']) {
      expect((await s14.get(`configmap/${name}`)).metadata.finalizers).toEqual([alive]);
    }
    expect(await s02.list(`hypervisors.${s02.group}`)).toEqual([]);
  });

  test('references are unblocked, repaired, dropped and restored from the page', async ({ page }) => {
    const [s03, s17, s20] = [scenario('s03'), scenario('s17'), scenario('s20')];
    for (const name of ['left', 'self']) await fix(page, s03, `configmap/${name}`, 'Unblock one edge');
    await allGo(s03, 'configmap/left', 'configmap/right', 'configmap/self');

    for (const name of ['unserved-version', 'wrong-case']) {
      await fix(page, s17, `configmap/${name}`, 'Repair the reference');
      expect(await ownersOf(s17, `configmap/${name}`)).toMatchObject([
        { apiVersion: 'apps/v1', kind: 'Deployment' },
      ]);
    }
    await fix(page, s17, 'configmap/owner-gone', 'Drop the reference');
    const owners = (await open(page, server.url, await s17.get('configmap/shielded'))).getByRole('region', {
      name: 'Owners',
    });
    await press(
      page,
      owners
        .getByRole('listitem')
        .filter({ hasText: /^Secret absent/ })
        .getByRole('button', { name: 'Drop' }),
    );
    await fix(page, s17, 'configmap/shielded', 'Drop the reference');
    for (const name of ['owner-gone', 'shielded'])
      expect(await ownersOf(s17, `configmap/${name}`)).toBeUndefined();

    await fix(page, s20, 'configmap/shop-config', 'Put them back');
    const { ownerReferences, finalizers } = (await s20.get('configmap/shop-routes')).metadata;
    expect((await s20.get('configmap/shop-config')).metadata).toMatchObject({ ownerReferences, finalizers });
  });

  test('what is in the way is deleted from the page', async ({ page }) => {
    const [s10, s11, s16, s18, s21] = [
      scenario('s10'),
      scenario('s11'),
      scenario('s16'),
      scenario('s18'),
      scenario('s21'),
    ];
    await fix(page, s10, 'pv/s10-volume', 'Delete Pod');
    expect(await s10.isTerminating('pod/database')).toBe(true);
    // As its kubelet would.
    await s10.delete('pod/database', 'Background', { gracePeriodSeconds: 0 });
    await fix(page, s11, 'pod/db-0', 'Delete the Node');
    await fix(page, s16, 'deployment/legacy', 'Delete ConfigMap');
    await fix(page, s18, 'configmap/blocked', 'Delete ClusterRole');
    const leftover = (await s21.list('replicasets'))[0]!;
    await fix(page, s21, leftover, 'Delete ReplicaSet');

    await allGo(s10, 'pvc/data', 'pv/s10-volume', 'node/s11-node');
    await allGo(s16, 'deployment/legacy');
    await allGo(s18, 'configmap/blocked', leftover);
  });

  test('Kubernetes then finishes the deletions that it retries only now and then', async () => {
    const s13 = scenario('s13');
    await allGo(s13, 'configmap/release');
    expect(await ownersOf(s13, 'secret/keep-me')).toBeUndefined();
    await allGo(s13, ...['s04', 's05', 's27'].map((number) => `namespace/${scenario(number).namespace}`));
  });
});
