import { clustersEndpoint } from '@/lib/model/api/clusters';
import { findingsEndpoint } from '@/lib/model/api/findings';
import { detailSchema } from '@/lib/model/diagnosis/detail';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { type KubeObject, NO_SUCH_UID } from '../cluster/objects';
import { expect, test } from '../fixtures';
import { Server } from '../support/product';
import { Client, inCluster } from './client';
import { heldConfigMap, release } from './staging';

let server: Server;
let client: Client;
let held: KubeObject;

test.beforeAll(async ({ cluster }) => {
  const stage = await cluster.namespace('api-routes');
  held = await heldConfigMap(stage, 'first');
  const others = [await heldConfigMap(stage, 'second', 'second.example.com/hold')];
  others.push(await heldConfigMap(stage, 'third', 'third.example.com/hold'));
  server = await Server.start(['--kubeconfig', cluster.kubeconfig, '--stuck-after', '1s', '--read-only']);
  client = new Client(server.url);
  for (const { metadata } of [held, ...others]) await client.stuck(metadata.uid);
});

test.afterAll(() => server.dispose());

test('the cluster and an object answer as their schemas say', async () => {
  const { items } = clustersEndpoint.response.parse((await client.get('/api/v1/clusters')).json);
  expect(items).toMatchObject([{ name: 'local', ready: true, readOnly: true, coverage: { syncing: 0 } }]);
  expect(items[0]!.objectCount).toBeGreaterThan(100);
  const detail = detailSchema.parse((await client.get(inCluster(`/objects/${held.metadata.uid}`))).json);
  expect(detail.object).toMatchObject({ kind: 'ConfigMap', namespace: 'api-routes', name: 'first' });
});

test('findings are filtered and paged', async () => {
  const page = async (query: string) =>
    findingsEndpoint.response.parse(
      (await client.get(inCluster(`/findings?namespace=api-routes&${query}`))).json,
    );
  const names = (items: Finding[]) => items.map(({ objects }) => objects[0]!.name);
  const first = await page('type=stuck-deletion,orphan&limit=2');
  const second = await page(`limit=2&cursor=${first.next}`);
  expect([first.items.length, first.total, second.next]).toEqual([2, 3, undefined]);
  expect(names([...first.items, ...second.items]).sort()).toEqual(['first', 'second', 'third']);
  expect((await page('severity=info')).items).toEqual([]);
  expect((await page('type=orphan')).items).toEqual([]);
});

test('Events are fetched when an object is looked at', async ({ cluster }) => {
  const { name, namespace, uid } = held.metadata;
  const involvedObject = { apiVersion: 'v1', kind: 'ConfigMap', name, namespace, uid };
  const event = { involvedObject, type: 'Warning', reason: 'BackupFailed', message: 'The bucket is gone' };
  await cluster.in('api-routes').make('v1', 'Event', 'backup-failed', {}, event);
  const { json } = await client.get(inCluster(`/objects/${uid}/signals`));
  expect(json).toMatchObject({ events: [{ reason: 'BackupFailed' }], gaps: [] });
});

test('every mistake is answered with problem details that name it', async () => {
  const plans = inCluster('/plans');
  const answers = [
    [await client.get(inCluster('/findings?severity=fatal')), 400, 'severity[0]'],
    [await client.get(inCluster('/findings?limit=many')), 400, 'limit'],
    [await client.get(inCluster('/findings', 'elsewhere')), 404, 'elsewhere'],
    [await client.get(inCluster(`/objects/${NO_SUCH_UID}`)), 404, 'No object'],
    [await client.get(inCluster('/objects/%E0%A4%A')), 400, 'percent-encoded'],
    [await client.get('/api/v1/nothing'), 404, 'no such route'],
    [await client.get(plans), 405, 'POST'],
    [await client.with({ connection: 'upgrade', upgrade: 'h2c' }).get(plans), 405, 'POST'],
    [await client.send('POST', plans, '{"action":'), 400, 'not JSON'],
    [await client.send('POST', plans, { action: { type: 'delete', uids: [] } }), 400, 'action.uids'],
    [await client.with({ 'content-type': 'text/plain' }).send('POST', plans, '{}'), 415, 'application/json'],
    [await client.with({ 'content-length': 2 ** 21 }).send('POST', plans, '{'), 413, '1 MiB'],
    [await client.with({ host: 'rebound.example.net' }).get('/api/v1/clusters'), 403, 'rebound.example.net'],
    [await client.with({ host: 'rebound.example.net' }).get('/metrics'), 403, 'rebound.example.net'],
    [
      await client.with({ origin: 'https://other.example.net' }).send('POST', plans, {}),
      403,
      'other.example.net',
    ],
  ] as const;
  for (const [{ status, headers, json }, expected, words] of answers) {
    expect({ status, type: headers['content-type'], detail: json.detail }).toEqual({
      status: expected,
      type: 'application/problem+json',
      detail: expect.stringContaining(words),
    });
  }
});

test('a read-only server forecasts, and writes nothing', async ({ cluster }) => {
  const plan = await client.plan(release(held));
  expect(plan).toMatchObject({ allowed: false, forecast: { gone: [{ name: 'first' }] } });
  expect((await client.perform(release(held))).status).toBe(403);
  expect(await cluster.in('api-routes').isTerminating(held)).toBe(true);
});

test('the page runs under a policy that admits only its own scripts, and no frame', async ({ page }) => {
  const complaints: string[] = [];
  page.on(
    'console',
    (message) => /Content.Security.Policy/i.test(message.text()) && complaints.push(message.text()),
  );
  const response = await page.goto(`${server.url}/?cluster=local&uid=${held.metadata.uid}`);
  await expect(page.getByText('backup.example.com/hold').first()).toBeVisible();
  const policy = response!.headers()['content-security-policy'];
  expect(policy).toMatch(/script-src 'self' 'nonce-[^' ]+';.*frame-ancestors 'none'/);
  expect(complaints).toEqual([]);
});

test('metrics count the trouble without naming it, and the log is JSON', async () => {
  const { text } = await client.get('/metrics');
  const value = (series: string) => Number(text.split(`\n${series} `)[1]?.split('\n')[0]);
  expect(
    value('ownerscope_findings{cluster="local",type="stuck-deletion",severity="warning"}'),
  ).toBeGreaterThanOrEqual(3);
  expect(value('ownerscope_oldest_stuck_deletion_seconds{cluster="local"}')).toBeGreaterThan(0);
  expect(value('ownerscope_kinds{cluster="local",state="live"}')).toBeGreaterThan(50);
  expect(value('ownerscope_watch_restarts_total{cluster="local"}')).toBeGreaterThanOrEqual(0);
  expect(text).not.toContain('api-routes');
  const lines = server.logs().trim().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: 'info', url: server.url }),
  );
});

test('the OpenAPI document is served', async () => {
  const { json } = await client.get('/api/v1/openapi.json');
  expect(json.paths['/api/v1/clusters/{name}/plans'].post.responses[200].content).toEqual({
    'application/json': { schema: { $ref: '#/components/schemas/Plan' } },
  });
});
