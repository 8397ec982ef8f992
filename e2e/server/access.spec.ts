import { BLOCKING, type KubeObject, NO_SUCH_UID, ownedBy } from '../cluster/objects';
import { RBAC } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { Server } from '../support/product';
import { until } from '../support/until';
import { BEHIND_PROXY, Client, inCluster } from './client';
import { type Samples, walkEveryRoute } from './every-route';
import { everything, heldConfigMap, HOLD, release } from './staging';

/** In the name of the other namespace, and of all that is in it. */
const MARK = 'classified';
const GROUP = 'access.example.com';
const CLEANUP = `${GROUP}/cleanup`;
const uidOf = ({ metadata }: KubeObject) => metadata.uid;

let server: Server;
let anonymous: Client;
let admin: Client;
let tenant: Client;
let objects: Record<
  'parent' | 'ownChild' | 'ownDatabase' | 'otherChild' | 'otherDatabase' | 'operator',
  KubeObject
>;
/** A Fleet that went with a dependent in each namespace, and a moment before that. */
let past: { at: string; fleet: KubeObject; own: KubeObject; other: KubeObject };
let incidents: Record<'parent' | 'other', string>;

// The tenant's objects touch the other namespace in each way that they can: by a shared owner that waits for a
// dependent there, by a finalizer whose controller runs there, and by a finding that both namespaces are in.
test.beforeAll(async ({ cluster }) => {
  const own = await cluster.namespace('access', GROUP);
  const other = await cluster.namespace(`${MARK}-ns`, GROUP);
  await Promise.all([own.crd('Database'), own.crd('Fleet', 'Cluster')]);
  await own.collectorWatches('Fleet');
  const operator = await other.operator(`${MARK}-operator`, 'databases', 'crashloop');
  const parent = await own.cr('Fleet', 'shared');
  const holding = { finalizers: [CLEANUP] };
  objects = {
    parent,
    operator,
    ownChild: await own.configMap('child', { ...ownedBy(parent, BLOCKING), finalizers: [HOLD] }),
    otherChild: await other.configMap(`${MARK}-child`, {
      ...ownedBy(parent, BLOCKING),
      finalizers: [`${MARK}.example.com/a`],
    }),
    ownDatabase: await own.cr('Database', 'orders', holding),
    otherDatabase: await other.cr('Database', `${MARK}-db`, holding),
  };
  await Promise.all([own.collectorSees(objects.ownChild), own.collectorSees(objects.otherChild)]);
  await own.delete(parent, 'Foreground');
  await Promise.all([own.delete(objects.ownDatabase), other.delete(objects.otherDatabase)]);
  const fixed = await heldConfigMap(other, `${MARK}-fixed`);

  await own.grant('ClusterRole', 'access-sre', { kind: 'Group', name: 'idp:sre' }, everything('*'));
  await own.grant('Role', 'tenant', { kind: 'User', name: 'idp:tenant' }, everything('*'));
  await own.grant('Role', 'readers', { kind: 'Group', name: 'idp:readers' }, everything('get', 'list'));
  await own.grant('ClusterRole', 'access-fleets', { kind: 'User', name: 'idp:tenant' }, [
    { apiGroups: [GROUP], resources: ['fleets'], verbs: ['*'] },
  ]);

  const naming = [
    '--user-prefix',
    'idp:',
    '--group-prefix',
    'idp:',
    '--admin-group',
    'idp:sre',
    '--rate-limit',
    '0',
  ];
  server = await Server.start([
    '--kubeconfig',
    cluster.kubeconfig,
    '--stuck-after',
    '1s',
    ...BEHIND_PROXY,
    ...naming,
  ]);
  anonymous = new Client(server.url);
  admin = anonymous.as('admin', 'sre');
  tenant = anonymous.as('tenant', 'system:masters');
  for (const object of [parent, objects.ownDatabase, objects.otherDatabase, fixed])
    await admin.stuck(uidOf(object));
  const share = async (object: KubeObject) =>
    (await admin.send('POST', '/api/v1/incidents', { cluster: 'local', uid: uidOf(object) })).json.id;
  incidents = { parent: await share(parent), other: await share(fixed) };
  expect((await admin.perform(release(fixed))).json.results).toMatchObject([{ outcome: 'done' }]);

  const fleet = await own.cr('Fleet', 'retired');
  const members = [
    await own.secret('went', ownedBy(fleet)),
    await other.secret(`${MARK}-went`, ownedBy(fleet)),
  ] as const;
  const about = async (path = '') => (await admin.get(inCluster(`/objects/${uidOf(fleet)}${path}`))).json;
  await until('the Fleet’s dependents', async () => (await about()).dependentCount === 2);
  past = { at: new Date().toISOString(), fleet, own: members[0], other: members[1] };
  await own.delete(fleet);
  await until('the Fleet’s cascade', async () => (await about('/history')).cascade?.objectCount === 3);
});

test.afterAll(async ({ cluster }) => {
  await server.dispose();
  // Whoever may update everything is a candidate for every finalizer of the specs that follow.
  await cluster.in('access').delete(`clusterrolebindings.${RBAC}/access-sre`);
});

function samples(): Samples {
  const all = Object.values(objects);
  const actions = all.flatMap((object) => {
    const uids = [uidOf(object)];
    return [
      release(object, CLEANUP),
      release(object, 'foregroundDeletion'),
      { type: 'remove-finalizer', uids: [...uids, uidOf(objects.otherDatabase)], finalizer: CLEANUP },
      { type: 'delete', uids, propagation: 'Orphan' },
      { type: 'release', uids, ownerUid: uidOf(objects.parent) },
      { type: 'adopt', uids, ownerUid: uidOf(objects.operator), controller: true, blockOwnerDeletion: false },
      { type: 'restore', uids },
    ];
  });
  const goals = ['unstick', 'uninstall'].flatMap((type) =>
    all.map((object) => ({ type, uid: uidOf(object) })),
  );
  return {
    values: {
      name: ['local'],
      batch: ['none'],
      uid: [...all, past.fleet, past.own, past.other].map(uidOf),
      id: Object.values(incidents),
      q: ['class', 'child', 'db', ...all.map(uidOf)],
      view: ['why', 'owners'],
      at: [past.at],
      kind: ['ConfigMap', 'Namespace', `Database.${GROUP}`],
      finalizer: [CLEANUP, `${MARK}.example.com/a`],
      namespace: ['access', `${MARK}-ns`],
      controller: ['kubernetes'],
      owner: ['ConfigMap', 'Deployment.apps'],
      dependent: ['ConfigMap', 'Secret', 'ReplicaSet.apps'],
      manager: ['release/access/shared'],
      trouble: ['true'],
    },
    bodies: {
      plans: actions.map((action) => ({ action })),
      actions: actions.map((action) => ({ action, digest: 'stale' })),
      runbooks: goals.map((goal) => ({ goal })),
      run: goals.map((goal) => ({ goal, digest: 'stale' })),
      incidents: all.map((object) => ({ cluster: 'local', uid: uidOf(object) })),
      dump: [{ whole: true }],
      acceptances: [{ findingId: 'none', reason: 'Known' }],
      '{id}': [{ notes: 'Edited' }],
    },
  };
}

test('a user bound to one namespace finds no name from another in any route or stream', async () => {
  const answers = await walkEveryRoute(tenant, samples());
  const leaks = answers.filter(({ text }) => text.includes(MARK));
  expect(
    leaks.map(({ request, text }) => `${request}: ${new RegExp(`.{0,200}${MARK}.{0,80}`, 's').exec(text)}`),
  ).toEqual([]);
  expect(answers.filter(({ status }) => status! >= 500)).toEqual([]);

  const hidden = [objects.otherChild, objects.otherDatabase, objects.operator, past.other].map(uidOf);
  const unasked = answers.filter(({ request }) => !hidden.some((uid) => request.includes(uid)));
  expect(
    unasked.filter(({ text }) => hidden.some((uid) => text.includes(uid))).map(({ request }) => request),
  ).toEqual([]);

  // The same walk does find them for someone who may see them.
  const found = (await walkEveryRoute(admin, samples(), ['DELETE'])).filter(({ text }) =>
    text.includes(MARK),
  );
  for (const part of [
    '/findings',
    '/graph',
    '/map',
    '/search',
    '/objects/',
    '/plans',
    '/runbooks',
    '/manifest',
    '/markdown',
    '/audit',
    '/deletions',
    '/history',
    'at=',
  ]) {
    expect(found.map(({ request }) => request)).toContainEqual(expect.stringContaining(part));
  }
});

test('what they may not see is a placeholder in a chain, and is not counted', async ({ cluster }) => {
  const { deletion, dependentCount } = await tenant.stuck(uidOf(objects.parent));
  expect(deletion.causes.map(({ object }: { object: object }) => object)).toContainEqual({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    name: '',
    uid: expect.stringMatching(/^hidden-/),
    hidden: true,
  });
  expect(dependentCount).toBe(1);

  const { items } = (await tenant.get(inCluster('/findings'))).json;
  const shared = items.find(({ objects }: { objects: { name: string }[] }) => objects[0]!.name === 'orders');
  expect(shared).toMatchObject({
    objectCount: 1,
    title: { summary: 'Database orders' },
    causes: [{ verdict: 'down', alike: 1 }],
  });

  const readable = await cluster
    .in('access')
    .select(`configmaps,serviceaccounts,roles,rolebindings,databases.${GROUP}`);
  // With their own Namespace, and the Fleet.
  expect((await tenant.get(inCluster())).json).toMatchObject({
    restricted: true,
    objectCount: readable.length + 2,
  });

  const [unseen, absent] = await Promise.all(
    [uidOf(objects.otherChild), NO_SUCH_UID].map((uid) => tenant.get(inCluster(`/objects/${uid}`))),
  );
  expect([unseen!.status, unseen!.text]).toEqual([404, absent!.text]);
  expect((await tenant.get(`/api/v1/incidents/${incidents.other}`)).status).toBe(403);
});

test('a user with no rights is told why the page is empty', async ({ page }) => {
  await page.setExtraHTTPHeaders({ 'x-forwarded-user': 'newcomer' });
  await page.goto(server.url);
  await expect(page.getByRole('region', { name: 'Overview' })).toContainText('bind a role to your user');
});

test('the API server decides a write, as the user', async ({ cluster }) => {
  const own = cluster.in('access');
  const held = await heldConfigMap(own, 'decided');
  const reader = anonymous.as('zoë', 'readers');
  await reader.stuck(uidOf(held));
  expect(await reader.plan(release(held))).toMatchObject({
    allowed: false,
    refusal: expect.stringContaining('User "idp:zoë" cannot patch resource "configmaps"'),
  });
  expect((await reader.perform(release(held))).status).toBeGreaterThanOrEqual(400);
  expect(await own.isTerminating(held)).toBe(true);

  expect((await tenant.perform(release(held))).json.results).toMatchObject([{ outcome: 'done' }]);
  expect((await tenant.get('/api/v1/audit')).json.items).toMatchObject([{ user: 'idp:tenant' }]);
});

test('identity is believed only from the proxy, and never for a system user', async () => {
  const forged = {
    'x-forwarded-for': '127.0.0.1',
    'x-ownerscope-visitor': btoa('{"caller":{"admin":true}}'),
  };
  const refused = [
    anonymous,
    anonymous.with(forged),
    new Client(server.url, forged, '127.0.0.2').as('admin', 'sre'),
    anonymous.with({ 'x-forwarded-user': ['admin', 'tenant'] }),
    anonymous.as('system:admin'),
  ];
  const statuses = await Promise.all(
    refused.map(async (client) => (await client.get('/api/v1/clusters')).status),
  );
  expect(statuses).toEqual([401, 401, 401, 401, 403]);
  expect((await tenant.with(forged).get('/api/v1/session')).json).toMatchObject({
    user: 'idp:tenant',
    groups: [],
    admin: false,
  });
});

test('a revoked right ends within a minute, in an open stream too', async ({ cluster }) => {
  const path = `/objects/${uidOf(objects.ownDatabase)}`;
  const reader = anonymous.as('zoë', 'readers');
  const stream = await reader.stream(inCluster(`/events?uid=${uidOf(objects.ownDatabase)}`));
  await stream.has('objects');
  expect((await reader.get(inCluster(path))).status).toBe(200);

  await cluster.in('access').delete(`rolebindings.${RBAC}/readers`);
  await until(
    'the stream to count nothing',
    () => stream.events('status').at(-1)!.data.objectCount === 0,
    60_000,
  );
  expect((await reader.get(inCluster(path))).status).toBe(404);
  await stream.has('focus', 2);
  stream.close();
});
