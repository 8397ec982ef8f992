import { confirm } from '../actions/screen';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import { seenBy } from '../demo/stage-demo';
import { copyCollectedInALoop } from '../scenarios/41-copy-collected-in-a-loop';
import { until } from '../support/until';
import { expect, test } from './fixtures';

test('a foreground deletion appears as a chain, and leaves once its finalizer is removed', async ({
  demo,
  ui,
  page,
}) => {
  const finalizer = 'mesh.example.com/drain';
  const s = await demo.cluster.namespace('main-job');
  const deployment = await s.workload('Deployment', 'api', 1);
  const replicaSet = (await s.list('replicasets'))[0]!;
  const pod = await s.addFinalizer((await s.podsOf('api'))[0]!, finalizer, 'mesh-controller');
  await s.collectorSees(pod);
  await ui.open(deployment);
  const cards = [deployment, replicaSet, pod].map(({ kind, metadata }) => ui.card(kind, metadata.name));
  const places = () => Promise.all(cards.map((card) => card.boundingBox()));
  await expect(ui.finalizer(finalizer)).toBeVisible();
  const before = await places();
  let loads = 0;
  page.on('load', () => (loads += 1));

  await s.delete(deployment, 'Foreground');
  await expect(cards[0]!).toHaveAccessibleDescription(/Waits for ReplicaSet api-/);
  await expect(cards[1]!).toHaveAccessibleDescription(/Waits for Pod api-/);
  await expect(cards[2]!).toHaveAccessibleDescription(new RegExp(`Waits for Finalizer ${finalizer}`));
  await expect(ui.finding('Deployment api')).toContainText('3 objects wait');
  expect(await places()).toEqual(before);

  await ui.cause(finalizer).getByRole('button', { name: 'Remove finalizer…' }).click();
  await ui.dialog.getByRole('button', { name: 'Remove finalizer' }).click();
  await expect(page.getByRole('heading', { name: 'The Deployment has left the cluster' })).toBeVisible();
  await expect(ui.graph).toBeHidden();
  await expect(ui.finding('Deployment api')).toBeHidden();
  expect(await Promise.all([deployment, replicaSet, pod].map((object) => s.isGone(object)))).toEqual([
    true,
    true,
    true,
  ]);
  expect(loads).toBe(0);
});

test('cards and the viewport stay where the operator left them while siblings come and go', async ({
  demo,
  ui,
  page,
}) => {
  const s = await demo.cluster.namespace('steady');
  const owner = await s.configMap('owner');
  const [leaving] = await Promise.all(['m', 'n'].map((name) => s.secret(name, ownedBy(owner, CONTROLLER))));
  await ui.open(owner);
  const kept = [ui.card('ConfigMap', 'owner'), ui.card('Secret', 'n')];
  const places = () => Promise.all(kept.map((card) => card.boundingBox()));
  const first = await places();

  await page.getByRole('button', { name: 'Zoom out' }).click();
  await kept[1]!.hover();
  await page.mouse.down();
  await page.mouse.move(700, 600, { steps: 4 });
  await page.mouse.up();
  const before = await places();
  expect(before).not.toEqual(first);

  await Promise.all([s.secret('a', ownedBy(owner, CONTROLLER)), s.delete(leaving!)]);
  await expect(ui.card('Secret', 'a')).toBeVisible();
  await expect(ui.card('Secret', 'm')).toBeHidden();
  expect(await places()).toEqual(before);
  // A drag that began on a card did not select it.
  await ui.expectSelected('owner');
});

test('what arrives out of view is counted, until Fit shows it', async ({ demo, ui, page }) => {
  const s = await demo.cluster.namespace('growing');
  let last = await s.configMap('link-0');
  await ui.open(last);
  const note = page.getByText('more out of view');
  await expect(ui.card('ConfigMap', 'link-0')).toBeInViewport();
  await expect(note).toBeHidden();

  for (let link = 1; link <= 9; link++) last = await s.configMap(`link-${link}`, ownedBy(last, CONTROLLER));
  await expect(ui.card('ConfigMap', 'link-9')).toBeAttached();
  await expect(ui.card('ConfigMap', 'link-9')).not.toBeInViewport();
  await expect(note).toBeVisible();

  await page.getByRole('button', { name: 'Fit' }).click();
  await expect(ui.card('ConfigMap', 'link-9')).toBeInViewport({ ratio: 1 });
  await expect(note).toBeHidden();
});

test('a verdict follows its controller', async ({ demo, ui }) => {
  const { namespace, operator } = demo.stuckNamespace;
  const finalizer = 'certs.example.com/revoke';
  await ui.open(namespace);
  await expect(ui.finalizer(finalizer, 'down')).toBeVisible();
  await expect(ui.card('Deployment', 'cert-operator')).toContainText('not running');

  const s = demo.cluster.in('cert-system');
  await s.patch(operator, { spec: { replicas: 1 } });
  await s.reportPod(await until('a Pod', async () => (await s.podsOf('cert-operator'))[0]), 'ready');
  await expect(ui.finalizer(finalizer, 'alive')).toBeVisible();
  await expect(ui.finding('preview-4182')).toContainText('controller alive');

  await ui
    .cause(finalizer)
    .getByRole('list', { name: 'Evidence' })
    .getByRole('link', { name: 'Deployment cert-operator' })
    .first()
    .click();
  await ui.expectSelected('cert-operator');
});

test('text from the cluster stays text', async ({ demo, ui, page }) => {
  const hostile = '<img src=x onerror=alert(1)>"\'`${1}';
  const s = await demo.cluster.namespace('hostile');
  const owner = {
    apiVersion: 'absent.example.com/v1',
    kind: 'Thing',
    name: `${hostile}-owner`,
    uid: '"]<b>',
  };
  const role = await s.make('rbac.authorization.k8s.io/v1', 'Role', hostile, { ownerReferences: [owner] });
  await s.addFinalizer(role, 'hostile.example.com/hold', '<script>alert(2)</script>');
  await s.delete(role);
  const alerts: string[] = [];
  page.on('dialog', (dialog) => alerts.push(dialog.message()));

  await ui.open(role);
  await expect(ui.details).toContainText('<script>alert(2)</script>');
  await expect(ui.graph).toContainText(`${hostile}-owner`);
  await expect(ui.finding(hostile)).toBeVisible();
  await ui.search('<img src');
  await expect(ui.dialog.getByRole('option')).toContainText(hostile);
  await expect(page.locator('img')).toHaveCount(0);
  expect(alerts).toEqual([]);
});

test('a name cannot reverse the words after it', async ({ demo, ui, page }) => {
  const s = await demo.cluster.namespace('reversed');
  const metadata = { finalizers: ['reversed.example.com/hold'] };
  const role = await s.make('rbac.authorization.k8s.io/v1', 'Role', 'safe\u202eevil', metadata);
  await s.delete(role);
  await page.goto(`${ui.url}/?uid=${role.metadata.uid}`);
  await ui.expectSelected('safe⟨U+202E⟩evil');
  await ui.details.getByRole('button', { name: 'Remove finalizer…' }).click();
  await expect(ui.dialog.getByRole('list', { name: 'Forecast' })).toBeVisible();
  expect(await page.locator('body').textContent()).not.toContain('\u202e');
  await confirm(page);
  await expect.poll(() => s.isGone(role)).toBe(true);
});

test('a hidden tab holds no stream, and catches up when it is shown', async ({ demo, ui, page }) => {
  const s = await demo.cluster.namespace('hidden-tab');
  const owner = await s.configMap('owner');
  const streams = new Set<unknown>();
  page.on('request', (request) => request.resourceType() === 'eventsource' && streams.add(request));
  page.on('requestfailed', (request) => streams.delete(request));
  const setHidden = (value: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);

  await ui.open(owner);
  await expect.poll(() => streams.size).toBe(1);
  await setHidden(true);
  await expect.poll(() => streams.size).toBe(0);
  await s.secret('meanwhile', ownedBy(owner));
  await setHidden(false);
  await expect(ui.card('Secret', 'meanwhile')).toBeVisible();
  expect(streams.size).toBe(1);
});

test('an object that is collected in a loop is explained, though no copy of it is left', async ({
  demo,
  ui,
  page,
}) => {
  const s = await demo.cluster.namespace(copyCollectedInALoop.namespace);
  await copyCollectedInALoop.stage(s, seenBy(demo.server, demo.cluster));
  await page.goto(`${ui.url}/?tab=orphans&page=overview`);
  await ui.finding('Collected and made again').click();
  await expect(page.getByRole('main')).toContainText('ConfigMap sealed, which is in another namespace');
  await expect(page.getByRole('main')).toContainText('leave out that reference');
  await page.reload();
  await expect(page.getByRole('main')).toContainText('leave out that reference');
});
