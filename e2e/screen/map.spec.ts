import type { Locator } from '@playwright/test';
import { BLOCKING, ownedBy } from '../cluster/objects';
import { BEHIND_PROXY, Client, inCluster } from '../server/client';
import { everything } from '../server/staging';
import { expect, test } from './fixtures';
import { Screen } from './screen';

const placesIn = (map: Locator) =>
  map
    .locator('[data-node]')
    .evaluateAll((nodes) => nodes.map((node) => JSON.stringify(node.getBoundingClientRect())));

test('a namespace opens as whole trees in groups, with a failing Pod rolled up and outside its stack', async ({
  demo,
  ui,
  page,
}) => {
  await page.goto(`${ui.url}/?page=overview&tab=browse`);
  await page.getByRole('list', { name: 'Namespaces' }).getByRole('link', { name: 'shop 1 failing' }).click();
  await expect(ui.map.getByRole('group')).toHaveText([
    /^Helm release shop.*1 failing/,
    /^Argo CD Application carts/,
    /^Managed by nothing/,
    /^Made by Kubernetes\s+\d+ objects\s*$/,
  ]);
  await expect(ui.card('Pod', demo.shop.crashing.metadata.name)).toContainText('crash loop');
  await expect(ui.card('Pod', '2 Pods')).toContainText('ready');
  await expect(ui.card('Deployment', 'worker')).toContainText('2/3');
  await expect(ui.card('Cache', 'carts')).toContainText('Ready');
  await expect(ui.card('PVC', 'carts-data')).toHaveAccessibleDescription(/^Owned by Cache/);
  await expect(ui.section('Failing')).toContainText('Container app has restarted 41 times');

  await test.step('things open and close in place, and the URL keeps them so', async () => {
    const [older, report] = [ui.card('ReplicaSet', '4 older'), ui.card('CronJob', 'report')];
    const before = await older.boundingBox();
    await older.click();
    await expect(ui.card('ReplicaSet', 'storefront-\\w+')).toHaveCount(5);
    expect(await older.boundingBox()).toEqual(before);
    await ui.map.getByRole('button', { name: 'Close Helm release shop' }).click();
    await ui.map.getByRole('button', { name: 'Open the tree of CronJob report' }).click();
    await expect(report).toHaveAttribute('aria-expanded', 'true');
    await ui.group('Made by Kubernetes').click();
    await page.reload();
    await expect(ui.card('Job', 'report-\\d+')).toHaveText([/complete/, /complete/, /complete/]);
    await expect(ui.card('ServiceAccount', 'default')).toBeVisible();
    await expect(older).toBeHidden();
  });
});

test('selecting moves nothing and shows uses, YAML has no values, and deleting what is in use names the users', async ({
  demo,
  ui,
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await ui.openMap('shop');
  const secret = ui.card('Secret', 'worker-creds');
  await expect(secret).toContainText('used by 3');
  await expect(ui.card('Cache', 'carts')).toContainText('Ready');
  const places = await placesIn(ui.map);
  await ui.card('Pod', demo.shop.crashing.metadata.name).click();
  await expect(ui.section('Uses')).toContainText(/ConfigMap worker-config reads.*Secret worker-creds mounts/);
  await expect(ui.map.getByText('mounts')).toBeVisible();
  expect(await placesIn(ui.map)).toEqual(places);

  await ui.details.getByRole('link', { name: 'YAML' }).click();
  await expect(ui.section('Manifest')).toContainText('secretName: worker-creds');
  await secret.click();
  await expect(ui.section('Manifest')).toContainText('kind: Secret');
  await ui.details.getByRole('button', { name: 'Copy' }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain('meta.helm.sh/release-name: shop');
  expect(copied).not.toMatch(/^data:|password/m);

  await page.getByRole('button', { name: 'What if I delete' }).click();
  await expect(secret).toContainText('would go');
  for (const { metadata } of await demo.cluster.in('shop').podsOf('worker'))
    await expect(ui.dialog).toContainText(new RegExp(`is in use by .*Pod ${metadata.name}`));
  await page.keyboard.press('Escape');

  await test.step('a link to what is in a stack brings it out', async () => {
    const { uid } = (await demo.cluster.in('shop').get('configmap/web-config')).metadata;
    await ui.openMap('shop', `&uid=${uid}`);
    await expect(ui.card('ConfigMap', 'web-config')).toHaveAttribute('aria-current', 'true');
    await expect(ui.section('Used by').getByRole('link')).toHaveText([
      /storefront/,
      /storefront/,
      /storefront/,
    ]);
  });
});

test('a link brings into view a card that the foot of the map would cut off', async ({ demo, ui, page }) => {
  const { name, uid } = demo.shop.crashing.metadata;
  const card = ui.card('Pod', name);
  await ui.openMap('shop');
  const { y } = (await card.boundingBox())!;
  await page.setViewportSize({ width: 1440, height: Math.round(y) + 80 });
  await ui.openMap('shop', `&uid=${uid}`);
  const overlap = async () => {
    const strip = (await page.getByRole('group', { name: 'Deletions over time' }).boundingBox())!;
    const box = (await card.boundingBox())!;
    return box.y + box.height - strip.y;
  };
  await expect.poll(overlap).toBeLessThanOrEqual(0);
});

test('a release is selected, searched for and shared, with its members across namespaces', async ({
  demo,
  ui,
  page,
}) => {
  await ui.openMap('shop');
  await ui.group('Helm release shop').click();
  await expect(ui.section('Members')).toContainText(/ConfigMap shop-dashboard\s*grafana/);

  await ui.search('helm shop');
  await ui.dialog.getByRole('option', { name: 'shop Helm release in shop' }).click();
  await expect(ui.group('In namespace grafana')).toBeVisible();
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await page.goto(await ui.dialog.getByLabel('Link', { exact: true }).inputValue());
  await expect(ui.section('Members')).toContainText('shop-dashboard');
  await ui.card('Pod', demo.shop.crashing.metadata.name).click();
  await expect(ui.section('Uses')).toContainText('worker-creds');

  await ui.open(demo.shop.application);
  await expect(ui.section('Members')).toContainText(/Cache carts\s*shop/);
});

test('the filter takes trouble, a kind and a label selector, and search takes labels', async ({
  ui,
  page,
}) => {
  const cards = ui.map.getByRole('button', { name: /^(Deployment|Pod|Secret|StatefulSet) / });
  await ui.openMap('shop');
  await page.getByRole('button', { name: 'Filter' }).click();
  await page.getByLabel('Trouble only').click();
  await expect(cards).toHaveText([/worker/, /crash loop/]);
  await page.getByLabel('Trouble only').click();
  await page.getByLabel('Label selector').fill('app in (carts');
  await expect(ui.dialog).toContainText('That is no selector');
  await page.getByLabel('Label selector').fill('app in (carts)');
  await expect(page).toHaveURL(/carts%29/);
  await ui.dialog.getByRole('checkbox', { name: /^Pod / }).click();
  await page.reload();
  await expect(ui.map.getByRole('status')).toContainText(/^1 of \d+ objects matches/);
  await expect(cards).toHaveText([/StatefulSet/, /carts-0/]);

  await ui.search('pod app=carts');
  await expect(ui.dialog.getByRole('option')).toHaveText([/carts-0/]);
});

test('it follows the cluster, and keeps its place meanwhile', async ({ demo, ui }) => {
  const s = await demo.cluster.namespace('mapped', 'cache.example.com');
  const labels = {
    'kustomize.toolkit.fluxcd.io/name': 'apps',
    'kustomize.toolkit.fluxcd.io/namespace': 'flux-system',
  };
  await s.workload('Deployment', 'api', 3, { metadata: { labels } });
  const cache = await s.cr('Cache', 'hot');
  await ui.openMap('mapped');
  await expect(ui.card('Pod', '3 Pods')).toContainText('pending');
  const place = await ui.card('Deployment', 'api').boundingBox();

  const [first, ...others] = await s.podsOf('api');
  await Promise.all([s.reportPod(first!, 'crashloop'), ...others.map((pod) => s.reportPod(pod, 'ready'))]);
  await s.setStatus(cache, { conditions: [{ type: 'Ready', status: 'False', reason: 'OutOfMemory' }] });
  await expect(ui.group('Flux Kustomization apps')).toContainText('1 failing');
  await expect(ui.card('Cache', 'hot')).toContainText('not Ready');
  expect(await ui.card('Deployment', 'api').boundingBox()).toEqual(place);

  await s.reportPod(first!, 'ready');
  await expect(ui.card('Pod', '3 Pods')).toContainText('ready');
  await expect(ui.group('Flux Kustomization apps')).not.toContainText('failing');
});

test('the keyboard walks, opens and selects, and axe finds nothing in either theme', async ({ ui, page }) => {
  await ui.openMap('shop');
  await expect(ui.card('Pod', '3 Pods')).toContainText('ready');
  await page.getByRole('button', { name: 'Fit' }).focus();
  for (const [key, node] of [
    ['Tab', ui.group('Helm release shop')],
    ['ArrowDown', ui.card('Deployment', 'storefront')],
    ['ArrowRight', ui.card('ReplicaSet', 'storefront-\\w+')],
  ] as const) {
    await page.keyboard.press(key);
    await expect(node).toBeFocused();
  }
  await page.keyboard.press('Space');
  await expect(ui.card('Pod', '3 Pods')).toBeHidden();
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Enter');
  await ui.expectSelected('storefront');
  await page.keyboard.press('Tab');
  await expect(ui.details.locator(':focus')).toHaveCount(1);
  await ui.expectAccessible();
  await page.emulateMedia({ colorScheme: 'dark' });
  await ui.details.getByRole('link', { name: 'YAML' }).click();
  await expect(ui.section('Manifest')).toBeVisible();
  await ui.expectAccessible();
});

test('a user sees only what they may, live and in another’s incident, and YAML takes the right to get', async ({
  demo,
  serve,
  page,
}) => {
  const s = demo.cluster.in('shop');
  const rules = [{ apiGroups: ['', 'apps'], resources: ['deployments', 'secrets'], verbs: ['list'] }];
  await s.grant('Role', 'lister', { kind: 'User', name: 'lister' }, rules);
  await s.grant('Role', 'author', { kind: 'User', name: 'author' }, everything('list'));
  const server = await serve(['--kubeconfig', demo.cluster.kubeconfig, ...BEHIND_PROXY]);
  const ui = new Screen(page, server.url);
  await page.setExtraHTTPHeaders({ 'x-forwarded-user': 'lister' });
  await ui.openMap('shop');
  await ui.card('Secret', 'worker-creds').click();
  await expect(ui.details).toContainText('there may be uses that are not known');
  await expect(ui.map).not.toContainText(/Pod|failing|used by|carts/);
  await ui.details.getByRole('link', { name: 'YAML' }).click();
  await expect(ui.details.getByRole('alert')).toContainText('cannot get resource "secrets"');

  const [author, lister] = ['author', 'lister'].map((user) => new Client(server.url).as(user));
  const release = (await author!.get(inCluster('/map?manager=release/shop/shop', 'demo'))).text;
  expect(release).toContain('worker-creds');
  expect(release).not.toContain('grafana');
  const body = { cluster: 'demo', uid: demo.shop.worker.metadata.uid, map: { namespace: 'shop' } };
  const incident = `/api/v1/incidents/${(await author!.send('POST', '/api/v1/incidents', body)).json.id}`;
  expect((await author!.get(incident)).json.scene.map.drawn.tally.failing).toBe(1);
  const { status, text } = await lister!.get(incident);
  expect(status).toBe(200);
  expect(text).not.toMatch(new RegExp(`${demo.shop.crashing.metadata.name}|crash loop|carts`));
});

test('a wide stuck chain is all in view when it opens', async ({ demo, ui, page }) => {
  const s = await demo.cluster.namespace('wide');
  const owner = await s.configMap('hub');
  const names = Array.from({ length: 8 }, (_, index) => `spoke-${index}`);
  const spokes = await Promise.all(
    names.map((name) =>
      s.configMap(name, { ...ownedBy(owner, BLOCKING), finalizers: [`${name}.example.com/hold`] }),
    ),
  );
  await Promise.all(spokes.map((spoke) => s.collectorSees(spoke)));
  await s.delete(owner, 'Foreground');
  const causeCount = async () =>
    (
      await new Client(ui.url).get(inCluster(`/objects/${owner.metadata.uid}`, 'demo'))
    ).json.deletion?.causes.filter(({ reason }: { reason: string }) => reason === 'finalizer').length;
  await expect.poll(causeCount).toBe(names.length);
  await ui.open(owner);
  await expect(ui.finalizer(`${names[0]}.example.com/hold`)).toBeVisible();
  for (const name of names)
    await expect(ui.finalizer(`${name}.example.com/hold`)).toBeInViewport({ ratio: 0.99 });
  await expect(page.getByText('out of view')).toBeHidden();
  await page.screenshot({ path: '/tmp/map-r/wide.png' }); // TMP
  await Promise.all(spokes.map((spoke) => s.patch(spoke, { metadata: { finalizers: null } })));
});
