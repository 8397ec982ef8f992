import { delimiter } from 'node:path';
import { ControlPlane } from '../cluster/control-plane';
import type { KubeObject } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { Server } from '../support/product';
import { Relay } from '../watch/relay';
import { Client, inCluster, TAKES_TOKENS } from './client';
import { walkEveryRoute } from './every-route';
import { everything, heldConfigMap, HOLD, release, tokenOf } from './staging';

const MARK = 'faraway';
const ROBOT = 'system:serviceaccount:tokens:robot';

let other: ControlPlane;
let toOther: Relay;
let server: Server;
let here: Stage;
let token: string;
/** One name, with the same rights, on each cluster. */
let robots: Record<'local' | 'other', Client>;
let far: { held: KubeObject; incident: string; dump: string };

const bearing = (bearer: string) => new Client(server.url, { authorization: `Bearer ${bearer}` });
const namesIn = ({ json }: { json: { items: { name: string }[] } }) => json.items.map(({ name }) => name);

async function robotIn(stage: Stage, name = 'robot'): Promise<string> {
  await stage.make('v1', 'ServiceAccount', name);
  // Not Pods, so that only the binding shows that it has rights here.
  const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: ['*'] }];
  await stage.grant('Role', name, { kind: 'ServiceAccount', name }, rules);
  return tokenOf(stage, name);
}

test.beforeAll(async ({ cluster }) => {
  other = await ControlPlane.start({ context: 'other' });
  toOther = await Relay.start(other);
  here = await cluster.namespace('tokens');
  const there = await other.namespace('tokens');
  const [held, fixed] = [
    await heldConfigMap(there, `${MARK}-held`),
    await heldConfigMap(there, `${MARK}-fixed`),
  ];
  token = await robotIn(here);
  const otherToken = await robotIn(there);
  server = await Server.start([
    ...['--kubeconfig', [cluster.kubeconfig, toOther.kubeconfig()].join(delimiter)],
    ...['--context', 'local', '--context', 'other', '--stuck-after', '1s', '--rate-limit', '0'],
    ...['--user-prefix', 'oidc:', '--admin-group', 'system:masters', '--log-level', 'debug', ...TAKES_TOKENS],
  ]);
  robots = { local: bearing(token), other: bearing(otherToken) };

  const send = async (path: string, body: object) => (await robots.other.send('POST', path, body)).json;
  const action = release(fixed);
  const { digest, phrase } = await send(inCluster('/plans', 'other'), { action });
  expect((await send(inCluster('/actions', 'other'), { action, digest, phrase })).results).toMatchObject([
    { outcome: 'done' },
  ]);
  const uploader = robots.other.with({ 'content-type': 'application/octet-stream' });
  far = {
    held,
    incident: (await send('/api/v1/incidents', { cluster: 'other', uid: held.metadata.uid })).id,
    dump: (await uploader.send('POST', `/api/v1/dumps?filename=${MARK}.json`, held)).json.name,
  };
});

test.afterAll(async () => {
  await server.dispose();
  await toOther.stop();
  await other.stop();
});

test('a ServiceAccount reads and fixes with its own rights, under its own name', async ({ cluster }) => {
  const robot = robots.local;
  expect((await robot.get('/api/v1/session')).json).toEqual(
    expect.objectContaining({
      user: ROBOT,
      groups: ['system:serviceaccounts', 'system:serviceaccounts:tokens'],
      cluster: 'local',
      admin: false,
    }),
  );
  const [held, secret] = [await heldConfigMap(here, 'ledger'), await here.secret('unseen')];
  await robot.stuck(held.metadata.uid);
  const admin = bearing(cluster.tokens.admin);
  await expect
    .poll(async () => (await admin.get(inCluster(`/objects/${secret.metadata.uid}`))).status)
    .toBe(200);
  expect((await robot.get(inCluster(`/objects/${secret.metadata.uid}`))).status).toBe(404);
  expect((await robot.perform(release(held))).json.results).toMatchObject([{ outcome: 'done' }]);
  expect((await robot.get('/api/v1/audit')).json.items).toMatchObject([
    { user: ROBOT, cluster: { name: 'local' } },
  ]);

  await here.make('v1', 'ServiceAccount', 'reader');
  await here.grant('Role', 'reader', { kind: 'ServiceAccount', name: 'reader' }, everything('get', 'list'));
  const kept = await heldConfigMap(here, 'kept');
  const reader = bearing(await tokenOf(here, 'reader'));
  await reader.stuck(kept.metadata.uid);
  expect((await reader.perform(release(kept))).status).toBe(403);
  expect(server.logs()).not.toContain(token);
});

test('a write carries the extras of the token, by which a policy may refuse it', async () => {
  const [api, name] = ['admissionregistration.k8s.io/v1', 'tokens-extras'];
  const rule = { apiGroups: [''], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['configmaps'] };
  const expression =
    "!has(request.userInfo.extra) || !('authentication.kubernetes.io/credential-id' in request.userInfo.extra)";
  const spec = {
    matchConstraints: { resourceRules: [{ ...rule, resourceNames: ['guarded'] }] },
    validations: [{ expression, message: 'Not with a token' }],
  };
  const made = [
    await here.make(api, 'ValidatingAdmissionPolicy', name, {}, { spec }),
    await here.make(
      api,
      'ValidatingAdmissionPolicyBinding',
      name,
      {},
      { spec: { policyName: name, validationActions: ['Deny'] } },
    ),
  ];
  const held = await heldConfigMap(here, 'guarded');
  await expect
    .poll(async () => (await robots.local.plan(release(held))).refusal)
    .toContain('Not with a token');
  for (const object of made) await here.delete(object);
});

test('a token finds nothing of another cluster on any route, whatever its name and groups are', async ({
  cluster,
}) => {
  const { uid } = far.held.metadata;
  const samples = {
    values: {
      name: ['other', far.dump],
      uid: [uid],
      id: [far.incident],
      q: ['held'],
      kind: ['ConfigMap'],
      finalizer: [HOLD],
      controller: ['kubernetes'],
      owner: ['ConfigMap'],
      dependent: ['ConfigMap'],
      batch: [(await robots.other.get('/api/v1/audit')).json.items[0].batch],
    },
    bodies: {
      plans: [{ action: release(far.held) }],
      actions: [{ action: release(far.held), digest: 'stale' }],
      runbooks: [{ goal: { type: 'unstick', uid } }],
      run: [{ goal: { type: 'unstick', uid }, digest: 'stale' }],
      incidents: [
        { cluster: 'other', uid },
        { cluster: far.dump, uid },
      ],
      dump: [{ whole: true }],
      acceptances: [{ findingId: 'none', reason: 'Known' }],
      '{id}': [{ notes: 'Edited' }],
    },
  };
  const named = { 'ownerscope-cluster': 'local' };
  for (const client of [robots.local.with(named), bearing(cluster.tokens.admin).with(named)]) {
    const answers = await walkEveryRoute(client, samples);
    const reaching = answers.filter(({ request }) =>
      [uid, far.incident, far.dump, '/other'].some((part) => request.includes(part)),
    );
    expect(
      reaching.filter(({ request, status }) => !request.includes('/audit') && ![403, 404].includes(status!)),
    ).toEqual([]);
    expect(answers.filter(({ text }) => text.replaceAll(far.dump, '').includes(MARK))).toEqual([]);
    expect(namesIn(await client.get('/api/v1/clusters'))).toEqual(['local']);
  }
  expect((await robots.local.get(inCluster('', 'other'))).status).toBe(401);

  expect(namesIn(await robots.other.get('/api/v1/clusters'))).toEqual(['other', far.dump]);
  expect((await robots.other.get(`/api/v1/incidents/${far.incident}`)).json).toMatchObject({
    editable: true,
    notes: '',
    capturedBy: ROBOT,
  });
  expect((await robots.other.get('/api/v1/audit')).text).toContain(`${MARK}-fixed`);
});

test('a token is shown to no cluster but the one that it is for', async ({ cluster }) => {
  const fresh = bearing(await tokenOf(here, 'robot'));
  toOther.requests.length = 0;
  expect((await fresh.get('/api/v1/session')).json.cluster).toBe('local');
  const opaque = await bearing(cluster.tokens.viewer).get('/api/v1/session');
  expect([opaque.status, opaque.json.detail]).toEqual([401, expect.stringContaining('Ownerscope-Cluster')]);
  expect((await fresh.with({ 'ownerscope-cluster': 'absent' }).get('/api/v1/session')).status).toBe(401);
  expect(toOther.requests.filter(({ path }) => path.endsWith('/tokenreviews'))).toEqual([]);
});

test('a token that is wrong, is for another audience or cannot be checked lets nobody in', async () => {
  const forVault = await tokenOf(here, 'robot', { audiences: ['vault'] });
  for (const bearer of ['made-up', `${token.slice(0, -8)}AAAAAAAA`, forVault]) {
    const { status, headers } = await bearing(bearer).get(inCluster());
    expect([status, headers['www-authenticate']]).toEqual([401, 'Bearer']);
  }
  const page = await robots.local.with({ accept: 'text/html' }).get('/');
  expect(page.headers.location).toContain('/auth/sign-in');

  const lift = toOther.inject(({ path }) => (path.endsWith('/tokenreviews') ? { status: 403 } : undefined));
  const admin = bearing(other.tokens.admin);
  expect((await admin.get(inCluster('', 'other'))).json).toMatchObject({
    status: 503,
    detail: expect.stringContaining('TokenReviews'),
  });
  lift();
  expect((await admin.get(inCluster('', 'other'))).status).toBe(200);
});

test('a revoked token ends, in an open stream too', async () => {
  const doomed = bearing(await robotIn(here, 'doomed'));
  const [stream, lasting] = [
    await doomed.stream(inCluster('/events')),
    await robots.local.stream(inCluster('/events')),
  ];
  await stream.has('status');
  await here.delete('serviceaccount/doomed');
  await expect.poll(() => stream.hasEnded).toBe(true);
  expect([(await doomed.get(inCluster())).status, lasting.hasEnded]).toEqual([401, false]);
  lasting.close();
});
