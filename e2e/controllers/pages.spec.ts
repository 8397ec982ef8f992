import type { Page } from '@playwright/test';
import type { ControlPlane } from '../cluster/control-plane';
import { BLOCKING, CONTROLLER, ownedBy } from '../cluster/objects';
import { RBAC } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { Screen } from '../screen/screen';
import { runCli, Server } from '../support/product';
import { until } from '../support/until';

const GROUP = 'cache.example.com';
const GONE_GROUP = 'queue.example.com';
const ofRelease = (name: string) => ({
  annotations: { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': 'shop' },
});

async function stageRunningOperator(cluster: ControlPlane) {
  const [system, shop] = [await cluster.namespace('cache-system', GROUP), cluster.in('shop', GROUP)];
  await system.crd('Cache');
  await system.operator('cache-operator', 'caches', 'ready');
  await system.make(
    'v1',
    'Service',
    'cache-hook',
    {},
    { spec: { selector: { app: 'cache-operator' }, ports: [{ port: 443 }] } },
  );
  const webhook = {
    name: `validate.${GROUP}`,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { service: { namespace: system.namespace, name: 'cache-hook' } },
  };
  await system.make(
    'admissionregistration.k8s.io/v1',
    'ValidatingWebhookConfiguration',
    'cache-hooks',
    {},
    { webhooks: [webhook] },
  );
  const cache = await shop.addFinalizer(
    await shop.cr('Cache', 'sessions', ofRelease('shop')),
    `${GROUP}/flush`,
    'cache-operator',
  );
  await shop.cr('Cache', 'pages');
  await shop.configMap('sessions-settings', ownedBy(cache, CONTROLLER), 'cache-operator');
  await shop.configMap('sessions-notes', ownedBy(cache));
  await shop.secret('sessions-password', ownedBy(cache, BLOCKING));
}

async function stageDeadOperator(cluster: ControlPlane) {
  const s = await cluster.namespace('queue-system', GONE_GROUP);
  await s.crd('Queue');
  await s.lease('queue-operator-leader', 'queue-operator-6b8d7f9c5-k4w7n_2c9d', 86_400);
  await s.addFinalizer(await s.cr('Queue', 'mail'), `${GONE_GROUP}/drain`, 'queue-operator');
  await s.deadWebhook(GONE_GROUP, 'queues', 'DELETE');
}

async function stageShop(cluster: ControlPlane) {
  const s = cluster.in('shop');
  await s.secret('sh.helm.release.v1.shop.v1', {
    labels: { owner: 'helm', name: 'shop', version: '1', status: 'deployed' },
  });
  const podSpec = { volumes: [{ name: 'flags', configMap: { name: 'legacy-flags' } }] };
  await s.workload('Deployment', 'web', 2, { metadata: ofRelease('shop'), podSpec });
  await s.reportPod((await s.podsOf('web'))[0]!, 'crashloop');
  await s.make(`${RBAC}/v1`, 'ClusterRole', 'shop-reader', ofRelease('shop'));
  for (const name of ['legacy-flags', 'legacy-routes', 'legacy-texts'])
    await s.configMap(name, ofRelease('legacy'), 'helm');
  await s.delete((await s.boundClaim('uploads', 'shop-uploads')).claim);
}

let server: Server;

test.beforeAll(async ({ cluster }) => {
  await cluster.namespace('shop');
  [server] = await Promise.all([
    Server.start(['--kubeconfig', cluster.kubeconfig, '--stuck-after', '1s']),
    ...[stageRunningOperator, stageDeadOperator, stageShop].map((stage) => stage(cluster)),
  ]);
});
test.afterAll(() => server.dispose());

async function open(page: Page, search: string) {
  await page.goto(`${server.url}/?${search}`);
  return new Screen(page, server.url);
}

test('the Controllers page tells what each does, and leads to its uninstall', async ({ page }) => {
  const ui = await open(page, 'page=controllers');
  const rows = page.getByRole('table', { name: 'Controllers' }).getByRole('row');
  await expect(rows).toHaveText([
    /Controller/,
    /queue-operator.*Queue.*1dead/,
    /cache-operator.*Cache1 finalizer, 1 webhook2alive/,
    /Kubernetes.*alive/,
  ]);

  await rows.getByRole('link', { name: 'cache-operator' }).click();
  await page.reload();
  await ui.expectSelected('cache-operator');
  await expect(ui.section('Finalizers')).toContainText(`${GROUP}/flush`);
  await expect(ui.section('2 objects depend on it')).toContainText('Cache');
  await expect(ui.section('The API server calls it for')).toContainText('cache-hooks');
  await expect(ui.section('What it has written').getByRole('listitem')).toHaveText([
    '1 Cache finalizers',
    '1 ConfigMap owner references',
  ]);
  await ui.expectAccessible();
  await ui.details.getByRole('button', { name: 'Is it safe to uninstall?' }).click();
  await expect(ui.dialog).toContainText('Cache sessions');
  await page.keyboard.press('Escape');

  await page.getByRole('searchbox', { name: 'Filter controllers' }).fill('drain');
  await expect(rows).toHaveText([/Controller/, /queue-operator/]);
});

test('the Kinds page draws which kinds own which, stays live, and opens an edge by keyboard', async ({
  page,
  cluster,
}) => {
  const ui = await open(page, 'page=kinds&ns=shop');
  const edge = (name: string) => page.getByRole('link', { name });
  await expect(edge('ReplicaSets own 2 Pods: all as controller, all blocking')).toBeVisible();
  await expect(edge('Caches own 1 Secret: none as controller, all blocking')).toBeVisible();
  await expect(
    page
      .getByRole('group', { name: `Kind Cache.${GROUP}` })
      .getByRole('link', { name: `Finalizer ${GROUP}/flush, alive` }),
  ).toBeVisible();

  await edge('Caches own 2 ConfigMaps: 1 as controller, 1 blocking').press('Enter');
  const objects = ui.section('ConfigMaps').getByRole('listitem');
  await expect(objects).toHaveText([
    /sessions-notes.*owned by sessions/,
    /sessions-settings.*controlled by sessions, blocking/,
  ]);
  await ui.expectAccessible();
  await cluster.in('shop').delete('configmap/sessions-notes');
  await expect(edge('Caches own 1 ConfigMap: all as controller, all blocking')).toBeVisible();
  await expect(objects).toHaveCount(1);
  await objects.getByRole('link', { name: 'sessions-settings' }).click();
  await ui.expectSelected('sessions-settings');
});

test('tree goes from a release through custom resources and workloads, across namespaces', async ({
  cluster,
}) => {
  const tree = (...args: string[]) => runCli(['tree', ...args], { KUBECONFIG: cluster.kubeconfig });
  const [release, pod, mistyped] = await Promise.all([
    tree('--release', 'shop'),
    tree('pod', (await cluster.in('shop').podsOf('web'))[0]!.metadata.name, '-o', 'json'),
    tree('deploy/wep'),
  ]);
  expect(release.code).toBe(0);
  expect(release.stdout).toMatch(/^shop +Helm release shop/m);
  expect(release.stdout).toMatch(/├─ Cache\/sessions +manages \(Helm\).*flush \(alive\)/);
  expect(release.stdout).toMatch(/^- +├─ ClusterRole\/shop-reader/m);
  expect(release.stdout).toMatch(/─ Pod\/web-\S+ +controller, blocking +CrashLoopBackOff/);
  const above = (branch: { nodes: object[] }) => ({ next: branch });
  expect(JSON.parse(pod.stdout).owners).toMatchObject({
    nodes: [above({ nodes: [above({ nodes: [{ release: 'shop' }] })] })],
  });
  expect(mistyped).toMatchObject({ code: 2, stderr: expect.stringContaining('deployment/web -n shop') });
});

test('a gone release’s unused members are deleted together, and the one in use says so', async ({
  page,
  cluster,
}) => {
  const ui = await open(page, 'page=overview&tab=orphans');
  await expect(ui.finding('PersistentVolume shop-uploads (1Gi)')).toBeVisible();
  await ui.finding('3 ConfigMaps of Helm release legacy').click();
  await ui.expectSelected('legacy-flags');
  await expect(ui.section('Leftover')).toContainText(
    /still in use by Pod web-.*No Secret or ConfigMap holds a revision/,
  );
  await expect(ui.section('Leftover').getByRole('button')).toHaveCount(0);

  await ui.details.getByRole('button', { name: 'Delete 2 unused objects' }).click();
  const phrase = ui.dialog.getByRole('textbox');
  await phrase.fill((await ui.dialog.locator('label code').textContent())!);
  await phrase.press('Enter');
  const left = async () =>
    (await cluster.in('shop').list('configmaps'))
      .map(({ metadata }) => metadata.name)
      .filter((name) => name.startsWith('legacy'));
  await expect.poll(left).toEqual(['legacy-flags']);
});

test('a webhook whose Service is gone is at risk before it blocks anything', async ({ page }) => {
  const ui = await open(page, 'page=overview&tab=risk');
  await ui.finding('Calls Service queue-system/uninstalled-webhook, which is gone').click();
  await expect(
    ui.section('Dead dependency').getByRole('button', { name: 'Delete ValidatingWebhookConfiguration' }),
  ).toBeEnabled();
});

test('what was seen of a StatefulSet and of a dead controller outlasts its traces, and a restart', async ({
  cluster,
}) => {
  const [shop, system] = [cluster.in('shop'), cluster.in('queue-system', GONE_GROUP)];
  const api = async (path: string) =>
    (await fetch(`${server.url}/api/v1/clusters/${cluster.context}/${path}`)).json();
  const leftovers = async () =>
    (await api('findings?type=leftover')).items.map(
      ({ title }: { title: { summary: string } }) => title.summary,
    );
  const template = {
    metadata: { name: 'data' },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '5Gi' } } },
  };
  await shop.claim('data-search-0');
  const set = await shop.workload('StatefulSet', 'db', 2, { spec: { volumeClaimTemplates: [template] } });
  await until(
    'the dashboard to see the StatefulSet',
    async () => (await api(`objects/${set.metadata.uid}`)).object,
  );
  await shop.delete(set);
  await expect.poll(leftovers).toContain('2 objects of controller queue-operator');
  await system.delete('lease/queue-operator-leader');

  const expected = [
    '2 PersistentVolumeClaims of StatefulSet db (10Gi)',
    `CustomResourceDefinition queues.${GONE_GROUP}`,
  ];
  await expect.poll(leftovers).toEqual(expect.arrayContaining(expected));
  await server.restart();
  await expect.poll(leftovers).toEqual(expect.arrayContaining(expected));
  expect((await leftovers()).join()).not.toContain('search');
  expect((await api('controllers')).items[0]).toMatchObject({ name: 'queue-operator', verdict: 'dead' });
});
