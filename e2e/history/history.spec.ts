import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  auditEventsEndpoint,
  deletionsEndpoint,
  objectHistoryEndpoint,
  timelineEndpoint,
} from '@/lib/model/api/history';
import { incidentEndpoint, shareIncidentEndpoint } from '@/lib/model/api/incidents';
import { manifestEndpoint } from '@/lib/model/api/manifests';
import { objectEndpoint } from '@/lib/model/api/objects';
import { graphEndpoint, searchEndpoint } from '@/lib/model/api/views';
import { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER, type KubeObject, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { expect } from '../fixtures';
import { Client } from '../incidents/client';
import { test } from '../incidents/databases';
import { temporaryFolder } from '../support/child';
import { freePort } from '../support/ports';
import { query } from '../support/postgres';
import { runCli, Server } from '../support/product';
import { until } from '../support/until';
import { AUDIT_FLAGS, auditLogOf } from './audit';

const TOKEN = 'audit-token-0123456789';
const uidOf = ({ metadata }: KubeObject) => metadata.uid;

let cluster: ControlPlane;
let s: Stage;
/** It follows the audit log, on SQLite. */
let server: Server;
let api: Client;
let webhookPort: number;
const folder = temporaryFolder('history');

function cascadeOf(client: Client, object: KubeObject, count = 1, hasUser = false) {
  return until(`the cascade of ${object.metadata.name}`, async () => {
    const history = await client.call(objectHistoryEndpoint, { uid: uidOf(object) });
    return history.cascade?.objectCount === count && (!hasUser || history.cascade.by) && history;
  });
}

function deleteAs(user: string, object: KubeObject, body: object = {}) {
  const headers = {
    'impersonate-user': user,
    'impersonate-group': user === 'mallory' ? 'nobody' : 'system:masters',
  };
  return s.path(object).then((path) => cluster.api.request('DELETE', path, { body, headers }));
}

test.beforeAll(async () => {
  webhookPort = await freePort();
  const webhook = join(folder.path, 'webhook');
  const url = `http://audit:${TOKEN}@127.0.0.1:${webhookPort}/api/v1/clusters/local/audit-events`;
  writeFileSync(
    webhook,
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'o', cluster: { server: url } }],
      users: [{ name: 'o', user: {} }],
      contexts: [{ name: 'o', context: { cluster: 'o', user: 'o' } }],
      'current-context': 'o',
    }),
  );
  const webhookFlags = [`--audit-webhook-config-file=${webhook}`, '--audit-webhook-batch-max-wait=500ms'];
  cluster = await ControlPlane.start({
    apiServerFlags: [...AUDIT_FLAGS, '--audit-log-maxsize=1', ...webhookFlags],
  });
  s = await cluster.namespace('shop');
  server = await Server.start(['--kubeconfig', cluster.kubeconfig, '--audit-log', auditLogOf(cluster)]);
  api = new Client(server, cluster);
});

test.afterAll(async () => {
  await server.dispose();
  await cluster.stop();
  folder.remove();
});

test('a Secret that went with its owner is found by the API, search, why and deleted, after a restart too', async () => {
  const owner = await s.configMap('app');
  const secret = await s.secret('app-creds', ownedBy(owner, CONTROLLER));
  const web = await s.workload('Deployment', 'web', 2, { metadata: ownedBy(owner, CONTROLLER) });
  for (const pod of await s.podsOf('web')) await api.sees(pod);
  await api.sees(secret);
  const at = new Date().toISOString();
  await expect(deleteAs('mallory', owner)).rejects.toMatchObject({ status: 403 });
  await deleteAs('dry-runner', owner, { dryRun: ['All'] });
  await deleteAs('alice', owner, { propagationPolicy: 'Foreground' });
  await cascadeOf(api, secret, 6, true);
  const successor = await s.secret('app-creds');
  await server.restart();

  const { deletion, cascade, ...history } = await cascadeOf(api, secret, 6);
  expect(deletion).toMatchObject({
    reason: 'owner',
    why: { summary: 'Its owner, ConfigMap app, was deleted.' },
  });
  expect(cascade).toMatchObject({
    root: { uid: uidOf(owner) },
    by: { user: 'alice', impersonator: 'admin', client: 'kubectl', propagation: 'Foreground' },
  });
  expect(history.successor?.uid).toBe(uidOf(successor));
  expect((await api.call(objectHistoryEndpoint, { uid: uidOf(successor) })).lives).toEqual([deletion]);
  expect((await api.call(deletionsEndpoint, { query: { namespace: 'shop' } })).items).toEqual([cascade]);
  expect((await api.call(searchEndpoint, { query: { q: 'deploy/web' } })).deleted).toMatchObject([
    { object: { uid: uidOf(web) } },
  ]);
  expect((await api.send(objectEndpoint, { uid: uidOf(secret) })).status).toBe(404);

  const storage = ['--data-dir', server.dataDir];
  const why = await runCli([
    'why',
    'deploy/web',
    '-n',
    'shop',
    '--kubeconfig',
    cluster.kubeconfig,
    ...storage,
  ]);
  expect(why).toMatchObject({ code: 2, stderr: expect.stringContaining('was not found') });
  expect(why.stdout).toMatch(
    /Deployment\/web in shop was deleted.*It began with ConfigMap\/app.*By alice.*6 objects went/s,
  );
  expect((await runCli(['deleted', 'creds', ...storage])).stdout).toMatch(
    /shop +ConfigMap\/app +direct +alice +2 Pods/,
  );

  const then = await api.call(objectEndpoint, { uid: uidOf(secret), query: { at } });
  expect(then).toMatchObject({ since: 'gone', deletion: null, owners: [{ name: 'app', state: 'valid' }] });
  expect((await api.send(objectEndpoint, { uid: uidOf(successor), query: { at } })).status).toBe(404);
  const drawn = await api.call(graphEndpoint, { query: { uid: uidOf(secret), at } });
  expect(drawn.nodes.map((node) => node.type === 'object' && node.since)).toEqual(Array(6).fill('gone'));
  expect((await api.call(searchEndpoint, { query: { q: 'app-creds', at } })).items).toMatchObject([
    { object: { uid: uidOf(secret) } },
  ]);
  const { id } = await api.call(shareIncidentEndpoint, {
    body: { cluster: 'local', uid: uidOf(secret), at },
  });
  expect(await api.call(incidentEndpoint, { id })).toMatchObject({
    past: { at },
    scene: { neighbourhood: drawn },
  });
  expect((await api.call(timelineEndpoint)).gaps).toHaveLength(1);
});

test('a rollout is folded away, a Pod that somebody deletes is not, and the log is followed through rotation', async () => {
  const churn = await cluster.namespace('churn');
  const worker = await churn.workload('Deployment', 'worker', 3);
  const pods = await churn.podsOf('worker');
  for (const pod of pods) await api.sees(pod);
  await churn.patch(worker, { spec: { replicas: 1 } });
  const [last] = await until('one Pod', () =>
    churn.podsOf('worker').then((left) => left.length === 1 && left),
  );

  // A megabyte of requests that find nothing makes the API server rotate its log.
  const padding = { preconditions: { uid: 'x'.repeat(200_000) } };
  const absent = { ...worker, metadata: { ...worker.metadata, name: 'absent' } };
  for (let count = 0; count < 8; count++) await deleteAs('bob', absent, padding).catch(() => undefined);
  await deleteAs('bob', last!);
  expect((await cascadeOf(api, last!, 1, true)).cascade).toMatchObject({
    by: { user: 'bob' },
    routine: false,
  });
  expect(readdirSync(cluster.dir).filter((name) => name.startsWith('audit-'))).not.toEqual([]);

  const list = async (routine?: boolean) =>
    (await api.call(deletionsEndpoint, { query: { namespace: 'churn', routine } })).items;
  expect(await list()).toMatchObject([{ root: { uid: uidOf(last!) } }]);
  expect(await list(true)).toMatchObject(Array(2).fill({ reason: 'replaced', routine: true }));
});

test('two replicas on PostgreSQL record a deletion once, from the webhook and from their own writes', async ({
  postgres,
  serve,
}) => {
  const databaseUrl = await postgres.createDatabase();
  const flags = ['--kubeconfig', cluster.kubeconfig, '--database-url', databaseUrl];
  const replicas = await Promise.all([
    serve([...flags, '--audit-token', TOKEN], { port: webhookPort }),
    serve(flags),
  ]);
  const [receiver, other] = replicas.map((replica) => new Client(replica, cluster)) as [Client, Client];
  const [owner, own] = [await s.configMap('batch'), await s.configMap('own')];
  const members = await Promise.all(
    Array.from({ length: 40 }, (_, index) => s.secret(`member-${index}`, ownedBy(owner))),
  );
  for (const client of [receiver, other]) for (const member of members) await client.sees(member);

  const at = new Date().toISOString();
  await deleteAs('carol', owner);
  await other.perform({ type: 'delete', uids: [uidOf(own)], propagation: 'Background' });
  expect((await cascadeOf(other, owner, 41, true)).cascade?.by).toMatchObject({ user: 'carol' });
  await expect
    .poll(async () => (await cascadeOf(receiver, own)).cascade?.by)
    .toMatchObject({ user: 'admin', client: 'Ownerscope', propagation: 'Background' });
  expect(await receiver.call(manifestEndpoint, { uid: uidOf(own) })).toMatchObject({
    savedAt: expect.any(String),
  });
  expect((await receiver.call(deletionsEndpoint, { query: { q: 'secret MEMBER-3' } })).items).toHaveLength(1);
  expect((await receiver.call(deletionsEndpoint, { query: { q: 'member', routine: true } })).items).toEqual(
    [],
  );
  expect((await receiver.call(timelineEndpoint)).buckets.reduce((sum, { count }) => sum + count, 0)).toBe(42);
  expect(await other.call(objectEndpoint, { uid: uidOf(owner), query: { at } })).toMatchObject({
    dependentCount: 40,
  });
  for (const replica of replicas) await replica.stop();
  expect(await query(databaseUrl, 'select count(*)::int from deletions')).toEqual([{ count: 42 }]);
});

test('the webhook takes nothing without its token', async ({ serve }) => {
  const guarded = await serve(['--kubeconfig', cluster.kubeconfig, '--audit-token', TOKEN]);
  const post = async (to: Server, token: string, body: string) =>
    (await new Client(to, cluster, { authorization: `Bearer ${token}` }).send(auditEventsEndpoint, { body }))
      .status;
  expect(await post(server, TOKEN, '{"items":[]}')).toBe(403);
  expect(await post(guarded, 'wrong', '{"items":[]}')).toBe(401);
  expect(await post(guarded, TOKEN, '{"items":')).toBe(400);
  expect(await post(guarded, TOKEN, '{"items":[null,7,{}]}')).toBe(200);
});

test('what goes while the API server cannot be reached has a range for its time, and the stretch is a gap', async ({
  serve,
  startRelay,
}) => {
  const relay = await startRelay(cluster);
  const cutOff = new Client(
    await serve(['--kubeconfig', cluster.writeKubeconfig({ cluster: { server: relay.url } })]),
    cluster,
  );
  const owner = await s.configMap('unwatched');
  const secret = await s.secret('unwatched-creds', ownedBy(owner));
  await cutOff.sees(secret);

  const mend = relay.inject(() => ({ status: 503 }));
  relay.cut();
  await until('a gap', async () => (await cutOff.call(timelineEndpoint)).gaps.length === 1);
  const from = new Date().toISOString();
  await s.delete(owner);
  await until('the Secret to go', () => s.isGone(secret));
  const to = new Date().toISOString();
  mend();

  const { deletion, cascade } = await cascadeOf(cutOff, secret, 2);
  expect(cascade?.root.uid).toBe(uidOf(owner));
  expect([deletion?.earliest, from, to, deletion?.goneAt]).toEqual(
    [deletion?.earliest, from, to, deletion?.goneAt].sort(),
  );
  const { past } = await cutOff.call(objectEndpoint, { uid: uidOf(secret), query: { at: from } });
  expect(past?.doubts).toEqual([expect.stringContaining('Nothing was watching')]);
});
