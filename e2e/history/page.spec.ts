import type { Page } from '@playwright/test';
import { CONTROLLER, type KubeObject, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { Screen } from '../screen/screen';
import { BEHIND_PROXY, Client, inCluster } from '../server/client';
import { everything } from '../server/staging';
import { Server } from '../support/product';
import { until } from '../support/until';

const HOLD = 'backup.example.com/hold';
const uidOf = ({ metadata }: KubeObject) => metadata.uid;
const rowsOf = (page: Page) => page.getByRole('list', { name: 'deletions' }).getByRole('link');

let server: Server;
let s: Stage;
let alice: Client;
/** The first two have gone, and `kept` has lost a finalizer, since `at`. `afar` has gone from another namespace. */
let objects: Record<'app' | 'secret' | 'kept' | 'successor' | 'afar', KubeObject>;
let at: string;

function recorded(object: KubeObject, count: number) {
  return until(`the cascade of ${object.metadata.name}`, async () => {
    const { json } = await alice.get(inCluster(`/objects/${uidOf(object)}/history`));
    return json.cascade?.objectCount === count;
  });
}

test.use({ extraHTTPHeaders: { 'x-forwarded-user': 'alice' } });

test.beforeAll(async ({ cluster }) => {
  s = await cluster.namespace('store');
  const other = await cluster.namespace('elsewhere');
  await s.grant('ClusterRole', 'alice', { kind: 'User', name: 'alice' }, everything('*'));
  const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['list'] }];
  await s.grant('Role', 'lister', { kind: 'User', name: 'lister' }, rules);
  server = await Server.start(['--kubeconfig', cluster.kubeconfig, ...BEHIND_PROXY]);
  alice = new Client(server.url).as('alice');
  const annotations = { 'meta.helm.sh/release-name': 'store', 'meta.helm.sh/release-namespace': 'store' };
  const marks = { annotations, labels: { 'app.kubernetes.io/managed-by': 'Helm' } };
  const [app, kept, afar, worker] = await Promise.all([
    s.configMap('app', marks),
    s.configMap('kept', { ...marks, finalizers: [HOLD] }),
    other.configMap('afar', marks),
    s.workload('Deployment', 'worker', 2),
  ]);
  const secret = await s.secret('app-creds', ownedBy(app, CONTROLLER));
  await s.workload('Deployment', 'web', 2, { metadata: ownedBy(app, CONTROLLER) });
  const many = await Promise.all(Array.from({ length: 26 }, (_, index) => other.secret(`token-${index}`)));
  for (const object of [...(await s.list('pods')), secret, kept, afar, ...many])
    await until(
      'the server to see it',
      async () => (await alice.get(inCluster(`/objects/${uidOf(object)}`))).status === 200,
    );
  at = new Date().toISOString();
  await Promise.all([afar, ...many].map((object) => other.delete(object)));
  await s.patch(worker, { spec: { replicas: 1 } });
  await s.patch(kept, { metadata: { finalizers: null } });
  await alice.perform({ type: 'delete', uids: [uidOf(app)], propagation: 'Background' });
  await recorded(secret, 6);
  objects = { app, secret, kept, afar, successor: await s.secret('app-creds') };
  // It leaves a gap, and the rest is read from the store.
  await server.restart();
});

test.afterAll(() => server.dispose());

test('the page lists cascades, folds churn, and says why, when and by whom each went', async ({ page }) => {
  const ui = new Screen(page, server.url);
  await page.goto(`${server.url}/?page=overview&tab=browse`);
  await page.getByRole('link', { name: /^Recently deleted 33 in/ }).click();
  await expect(rowsOf(page)).toHaveCount(25);
  await page.getByRole('button', { name: 'Show older deletions' }).click();
  await expect(rowsOf(page)).toHaveCount(28);
  await expect(page.getByRole('region', { name: 'Gaps' }).getByRole('listitem')).toHaveCount(1);
  await expect(page.getByText('The history reaches back to')).toBeVisible();
  await page.getByRole('link', { name: 'Show routine churn' }).click();
  await expect(rowsOf(page)).toHaveText([/worker-.*routine.*replaced/]);
  await page.getByRole('link', { name: 'Fold routine churn' }).click();
  await page.getByRole('searchbox', { name: 'Filter recently deleted' }).fill('creds');
  await expect(rowsOf(page)).toHaveText([/^app \+5.*2 Pods.*by alice/]);

  await rowsOf(page).click();
  await expect(ui.details).toContainText(/It was deleted directly.*Whoalice with Ownerscope/);
  await expect(ui.section('Saved manifest')).toContainText('name: app');
  await expect(
    ui.section('What went').getByRole('link', { name: /^Level 4: web-.* with its owner/ }),
  ).toHaveCount(2);
  await ui.expectAccessible();
  await ui.section('What went').getByRole('link', { name: 'app-creds' }).click();
  await expect(ui.details).toContainText(
    /Its owner, ConfigMap app, was deleted.*alice deleted ConfigMap app/,
  );

  await ui.details.getByRole('link', { name: 'The Secret that has its name now' }).click();
  await ui.details.getByRole('link', { name: 'History' }).click();
  await ui.section('Earlier lives').getByRole('link').click();
  await expect(page).toHaveURL(new RegExp(`gone=${uidOf(objects.secret)}`));
});

test('a link, a search and an object that goes each lead to the cascade', async ({ page }) => {
  const ui = new Screen(page, server.url);
  await ui.open(objects.afar);
  await expect(page).toHaveURL(/page=deleted/);
  await expect(ui.details).toContainText(/Not known.*--audit-log/);
  await ui.search('deploy/web');
  await ui.dialog.getByRole('option', { name: /^web deleted .* ago/ }).click();
  await ui.expectSelected('web');

  const doomed = await s.configMap('doomed');
  await ui.open(doomed);
  await s.delete(doomed);
  await page.getByRole('link', { name: 'See what went' }).click();
  await expect(ui.details).toContainText('It was deleted directly.');
});

test('the past is labelled and marked, offers no action, and can be shared', async ({ page }) => {
  const ui = new Screen(page, server.url);
  const [banner, slider] = [page.getByRole('complementary', { name: 'Notice' }), page.getByRole('slider')];
  await page.emulateMedia({ colorScheme: 'dark' });
  await ui.openMap('store', `&uid=${uidOf(objects.secret)}`);
  await ui.details.getByRole('link', { name: 'See it as it was' }).click();
  await expect(banner).toContainText(/This is the past.*1 gap after this moment/);
  await expect(ui.card('Pod', '2 Pods').first()).toContainText('gone since');
  await expect(ui.details).toContainText('It was deleted later.');

  await ui.openMap('store', `&at=${at}`);
  await expect(ui.details).toContainText('Namespace');
  await expect(page.locator('main')).not.toContainText(/failing|progressing|ready|not known|What if/);
  await expect(ui.group('Helm release store')).toContainText('6 gone since');
  await expect(ui.card('Pod', '2 Pods').last()).toContainText('1 gone since');
  await ui.map.getByRole('button', { name: 'Close the tree of Deployment worker' }).click();
  await expect(ui.card('Deployment', 'worker')).toContainText('1 under it gone');
  await ui.card('ConfigMap', 'kept').click();
  await expect(ui.details).toContainText('changed since');
  await expect(ui.section('Finalizers').getByRole('listitem')).toHaveText([HOLD]);
  await expect(ui.details.getByRole('button')).toHaveAccessibleName('Copy the UID');
  await ui.expectAccessible();

  await page.getByRole('button', { name: 'Share', exact: true }).click();
  const link = await ui.dialog.getByLabel('Link', { exact: true }).inputValue();
  await page.goto(link);
  await expect(page.getByText('Frozen past')).toBeVisible();
  await expect(banner).toContainText('This is the past');
  await expect(ui.card('ConfigMap', 'app')).toContainText('gone since');
  const { text } = await alice.get(`/api/v1${new URL(link).pathname}/markdown`);
  expect(text).toContain(`**Of a past moment:** ${at.slice(0, 10)} ${at.slice(11, 19)} UTC`);
  expect(text).toContain(`\`${HOLD}\` |`);

  await page.goto(`${server.url}/?uid=${uidOf(objects.secret)}&at=${at}`);
  await expect(ui.card('Deployment', 'web')).toHaveText(/^Deployment\s*web\s*gone since$/);
  await expect(ui.graph).not.toContainText(/pending|\d\/\d/);
  await ui.search('kept');
  await ui.dialog.getByRole('option', { name: 'kept' }).click();
  await expect(ui.graph.getByRole('button', { name: `Finalizer ${HOLD}`, exact: true })).toBeVisible();
  await page.goto(`${server.url}/?uid=${uidOf(objects.successor)}&at=${at}`);
  await expect(page.getByRole('heading', { name: 'not in sight at this moment' })).toBeVisible();

  await ui.openMap('store');
  await slider
    .getByTitle(/: [1-9]\d* objects? deleted/)
    .first()
    .click();
  await expect(page).toHaveURL(/at=.*hours=1/);
  await slider.press('End');
  await expect(banner).toBeHidden();
  await page.keyboard.press('ArrowLeft');
  await rowsOf(page).filter({ hasText: '+5' }).click();
  await expect(ui.card('ConfigMap', 'app')).toContainText('gone since');
  await page.getByRole('combobox', { name: 'How far back' }).selectOption('7 d');
  await banner.getByRole('link', { name: 'Back to now' }).click();
  await expect(ui.card('ConfigMap', 'app')).toBeHidden();
  await expect(page).toHaveURL(/ns=store&tab=browse&page=map&hours=168$/);
});

test('a past map shows only the kinds that a user may list now, and is shared whole across namespaces', async () => {
  const path = inCluster(`/map?namespace=store&at=${at}`);
  expect((await alice.get(path)).text).toContain('app-creds');
  const { json, text } = await alice.as('lister').get(path);
  expect(json.kinds).toEqual([{ groupKind: 'ConfigMap', kind: 'ConfigMap', count: 3 }]);
  expect(text).not.toMatch(/app-creds|Secret|Pod|web/);

  const share = (map: object) =>
    alice.send('POST', '/api/v1/incidents', { cluster: 'local', uid: uidOf(objects.app), at, map });
  const { id } = (await share({ manager: 'release/store/store' })).json;
  const { scene } = (await alice.get(`/api/v1/incidents/${id}`)).json;
  expect(scene.map.drawn.members).toContainEqual(expect.objectContaining({ uid: uidOf(objects.afar) }));
  expect((await share({ namespace: 'store', at: new Date().toISOString() })).status).toBe(400);
});

test('with --history 0 none of it is on the screen', async ({ cluster, serve, page }) => {
  const ui = new Screen(page, (await serve(['--kubeconfig', cluster.kubeconfig, '--history', '0'])).url);
  await ui.openMap('store', `&uid=${uidOf(objects.kept)}&at=${at}`);
  await ui.expectSelected('kept');
  await expect(page.getByRole('link', { name: 'Controllers' })).toBeVisible();
  await expect(page.locator('body')).not.toContainText(/History|Recently deleted|Deletions|the past/);
});
