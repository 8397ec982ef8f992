// One staging, and an order in which each test does its work while another's notice is on its way.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { fleetEndpoint } from '@/lib/model/api/fleet';
import { CONTROLLER, type KubeObject, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { test } from '../incidents/databases';
import { flagsFor } from '../incidents/staging';
import { expect } from '../fixtures';
import { Screen } from '../screen/screen';
import { BEHIND_PROXY, Client, inCluster } from '../server/client';
import { everything, heldConfigMap, HOLD } from '../server/staging';
import { freePort } from '../support/ports';
import { runCli, Server } from '../support/product';
import { until } from '../support/until';
import { agentOn } from './agent';
import { Receiver, SECRET } from './receiver';

const HOSTILE = '<!channel> <https:evil.test|Open> @here';
const ROLE_HOLD = 'example.com/role';

const receiver = new Receiver();
/** Without sign-in, and with a second cluster that does not answer. */
let open: Server;
/** Behind a proxy, on the same cluster and database, under another name. */
let guarded: Server;
let databaseUrl: string;
let shop: Stage;
let other: Stage;
let old: KubeObject;
let role: KubeObject;

const ofEurope = (path: string) => inCluster(path, 'europe');

async function findings(query = ''): Promise<Finding[]> {
  return (await new Client(open.url).get(inCluster(`/findings?severity=warning&${query}`))).json.items;
}

function findingOn({ metadata }: KubeObject, isSo: (finding: Finding) => unknown = () => true) {
  return until(`a finding on ${metadata.name}`, async () =>
    (await findings(`accepted=true&uid=${metadata.uid}`)).find(isSo),
  );
}

test.describe.configure({ mode: 'serial' });

test.beforeAll(async ({ cluster, postgres }) => {
  [shop, other] = [await cluster.namespace('shop'), await cluster.namespace('other')];
  await shop.grant('Role', 'reader', { kind: 'User', name: 'reader' }, everything('list'));
  await shop.grant('Role', 'writer', { kind: 'User', name: 'writer' }, everything('list', 'update'));
  old = await heldConfigMap(shop, 'old');

  const config = JSON.parse(readFileSync(cluster.kubeconfig, 'utf8'));
  config.clusters.push({ name: 'dead', cluster: { server: `https://127.0.0.1:${await freePort()}` } });
  config.contexts.push({ name: 'dead', context: { ...config.contexts[0].context, cluster: 'dead' } });
  const kubeconfig = `${cluster.kubeconfig}-with-dead`;
  writeFileSync(kubeconfig, JSON.stringify(config));

  receiver.refusals = 1;
  databaseUrl = await postgres.createDatabase();
  const env = {
    OWNERSCOPE_DATABASE_URL: databaseUrl,
    OWNERSCOPE_NOTIFY_URL: await receiver.start(),
  } as unknown as NodeJS.ProcessEnv;
  const signIn = [...BEHIND_PROXY, '--admin-group', 'platform'];
  [open, guarded] = await Promise.all([
    Server.start(flagsFor({ kubeconfig }, '--context', 'local', '--context', 'dead'), { env }),
    Server.start(flagsFor(cluster, '--cluster-name', 'europe', ...signIn), { env }),
  ]);
});

test.afterAll(async () => {
  await Promise.all([open?.dispose(), guarded?.dispose()]);
  receiver.stop();
});

test('two instances tell of a finding once, past a refusal, with a link to its incident', async ({
  page,
}) => {
  await until('the first finding to be on record', () => receiver.refusals === 0);
  role = await shop.make('rbac.authorization.k8s.io/v1', 'ClusterRole', HOSTILE, { finalizers: [ROLE_HOLD] });
  await shop.delete(role);

  expect(await receiver.line(/ConfigMap old/)).toContain('already there');
  const line = await receiver.line(/ClusterRole/);
  expect(line).toContain('(warning, new)');
  expect(line).not.toMatch(/<!|<https:evil|@here/);
  const [, link = ''] = /<(.*)\|Open>$/.exec(line) ?? [];
  expect([open.url, guarded.url]).toContain(new URL(link).origin);
  await page.goto(open.url + new URL(link).pathname);
  await expect(page.getByRole('heading', { name: `ClusterRole ${HOSTILE} will not delete` })).toBeVisible();
  expect((await new Client(open.url).get('/api/v1/incidents')).json.items).toHaveLength(2);
});

test('the page shows what is new, accepts a finding and takes it back', async ({ page }) => {
  const ui = new Screen(page, open.url);
  const [list, show] = [
    page.getByRole('list', { name: 'Findings' }),
    page.getByRole('navigation', { name: 'Show' }),
  ];
  await page.goto(open.url);
  await show.getByRole('link', { name: 'New 1' }).click();
  await expect(list.getByRole('listitem')).toHaveText([/ClusterRole/]);
  await shop.removeFinalizer(role, ROLE_HOLD);

  await show.getByRole('link', { name: 'Open' }).click();
  await list.getByRole('link', { name: /ConfigMap old/ }).click();
  await expect(ui.details.getByRole('heading', { name: 'old', exact: true })).toBeVisible();
  await ui.details.getByRole('button', { name: 'Accept…' }).click();
  await ui.dialog.getByLabel('Reason').fill('<b>The vendor</b> is on it');
  await ui.dialog.getByLabel('Until').fill('2999-01-31');
  await ui.expectAccessible();
  await ui.dialog.getByRole('button', { name: 'Accept' }).click();
  await expect(ui.details).toContainText('<b>The vendor</b> is on it');
  await expect(page.getByText('Nothing but what is accepted')).toBeVisible();
  const metrics = await new Client(open.url).get('/metrics');
  expect(metrics.text).toContain('{cluster="local",type="stuck-deletion",severity="warning"} 0');
  expect(metrics.text).toContain('oldest_stuck_deletion_seconds{cluster="local"} 0');
  expect((await new Client(open.url).get(inCluster())).json.findingCounts.warning).toBe(0);

  await show.getByRole('link', { name: 'Accepted 1' }).click();
  await expect(list).toContainText('accepted until 31 Jan 2999');
  await ui.details.getByRole('button', { name: 'Withdraw' }).click();
  await expect(page.getByText('Nothing accepted here')).toBeVisible();
  await page.goto(`${open.url}/audit?type=accept`);
  await page.getByText('Accept the stuck-deletion finding on ConfigMap old').click();
  await expect(page.getByText('<b>The vendor</b> is on it')).toBeVisible();
});

test('behind sign-in accepting takes the right to update every object, and outlasts a restart', async () => {
  const as = (user: string) => new Client(guarded.url).as(user);
  const { id: findingId, firstSeen } = await findingOn(old);
  const accept = (user: string, changes = {}) =>
    as(user).send('POST', ofEurope('/acceptances'), { findingId, reason: 'Known', ...changes });
  expect((await accept('stranger')).status).toBe(404);
  expect((await accept('reader')).json).toMatchObject({
    status: 403,
    detail: expect.stringMatching(/update ConfigMap old/),
  });
  for (const mistake of [{ reason: ' ' }, { until: '2001-01-01' }, { until: 'soon' }])
    expect((await accept('writer', mistake)).json).toMatchObject({
      status: 400,
      detail: expect.stringMatching(/reason|until/),
    });
  const { json: acceptance } = await accept('writer');
  expect((await as('reader').send('DELETE', ofEurope(`/acceptances/${acceptance.id}`))).status).toBe(403);
  expect((await as('writer').get('/api/v1/audit?user=writer')).json.items).toMatchObject([
    { action: { type: 'accept', findingId }, object: { name: 'old' }, outcome: 'done' },
  ]);

  await receiver.line(/ClusterRole.*resolved/);
  await open.restart('SIGKILL');
  expect(await findings()).toEqual([]);
  expect(await findingOn(old)).toMatchObject({ id: findingId, firstSeen, acceptance: { by: 'writer' } });

  await heldConfigMap(other, 'spread');
  await findingOn(old, ({ acceptance }) => acceptance?.lapsed === 'worse');
  const seen = await until(
    'the other instance to see it',
    async () => (await as('writer').get(ofEurope('/findings'))).json.items[0],
  );
  expect(seen).toMatchObject({ objectCount: 1, firstSeen, acceptance: { lapsed: 'worse' } });
  expect(seen.acceptance.reason).toBeUndefined();
  expect((await accept('writer')).status).toBe(403);
});

test('the fleet shows each instance to the other, and each user their own counts', async ({ page }) => {
  const fleetOf = async (client: Client) =>
    fleetEndpoint.response.parse((await client.get('/api/v1/fleet')).json).items;
  const proxied = new Client(guarded.url);
  await expect
    .poll(() => fleetOf(proxied.as('root', 'platform')))
    .toMatchObject([
      { name: 'dead', url: open.url, ready: false, connection: { state: 'unreachable' } },
      { name: 'europe', counts: { warning: 0 } },
      { name: 'local', url: open.url, counts: { warning: 1 }, worst: { objectCount: 2 } },
    ]);
  await expect
    .poll(() => fleetOf(proxied.as('reader')))
    .toMatchObject([
      { name: 'europe', counts: { warning: 1 }, worst: { title: { summary: 'ConfigMap old' } } },
    ]);

  await page.goto(`${open.url}/fleet`);
  await expect(page.getByRole('row')).toHaveText([
    /Cluster/,
    /dead.*unreachable.*Not known/,
    new RegExp(`europe${guarded.url}.*Reported.*1 warning.*2 ConfigMaps`),
    /local.*connected.*1 warning.*2 ConfigMaps/,
  ]);
  await new Screen(page, open.url).expectAccessible();
  await expect(page.getByRole('link', { name: 'europe' })).toHaveAttribute(
    'href',
    `${guarded.url}/?cluster=europe`,
  );
  await page
    .getByRole('row', { name: /local/ })
    .getByRole('link', { name: /2 ConfigMaps/ })
    .click();
  await expect(page.getByText('It has got worse since')).toBeVisible();
});

test('each event was told once, and the webhook’s URL is nowhere', async () => {
  await receiver.line(/now worse/);
  expect(
    receiver
      .lines()
      .map((line) => /\(([^)]*)\)[:.]/.exec(line)?.[1])
      .sort(),
  ).toEqual(['resolved', 'warning, accepted but now worse', 'warning, already there', 'warning, new']);
  const logs = open.logs() + guarded.logs();
  expect(logs).toContain('It answered with HTTP 503');
  const refused = await runCli(['serve', '--notify-url', `hooks.example.com/${SECRET}`]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/--notify-url must be a URL/) });
  expect(logs + refused.stderr).not.toContain(SECRET);
  await Promise.all([open.stop(), guarded.stop()]);
});

test('an agent gets short answers over MCP, with no manifest, and nothing but reads is sent', async ({
  cluster,
  startRelay,
}) => {
  const owner = await shop.appliedSecret('owner', 'the-password');
  for (let index = 0; index < 40; index++)
    await shop.configMap(`${'long'.repeat(60)}-${index}`, ownedBy(owner, CONTROLLER));
  const relay = await startRelay(cluster);
  await using agent = await agentOn(
    flagsFor({ kubeconfig: relay.kubeconfig() }, '--database-url', databaseUrl),
  );
  const { tools } = await agent.client.listTools();
  expect(tools.filter(({ annotations }) => annotations?.readOnlyHint)).toEqual(tools);

  expect(await agent.ask('findings', { severity: ['warning'] })).toMatchObject({
    findings: [{ title: '2 ConfigMaps', acceptance: { by: 'writer', lapsed: 'worse' } }],
  });
  const held = { object: 'cm/old', namespace: 'shop' };
  expect(await agent.ask('why', held)).toMatchObject({ deletion: 'stuck', causes: [{ verdict: 'unknown' }] });
  expect((await agent.ask('runbook', held)).steps[0].step).toContain(HOLD);
  const forecast = await agent.ask('what_if', { objects: ['secret/owner'] });
  expect(forecast.counts.gone).toBe(41);
  expect(forecast.cut[0]).toBe(`gone: ${forecast.gone.length} of 41 shown`);
  expect((await agent.ask('tree', { object: 'secret/owner' })).dependents.at(-1)).toContain(
    '35 more ConfigMaps',
  );
  expect(await agent.ask('why', { object: 'cm/olt' })).toMatchObject({
    isError: true,
    error: expect.stringContaining('configmap/old'),
  });
  expect((await agent.ask('recent_deletions', { text: 'clusterrole' })).deletions).toMatchObject([
    { root: `ClusterRole/${HOSTILE}`, objectCount: 1 },
  ]);

  expect(agent.heard.join()).not.toMatch(new RegExp(`the-password|${btoa('the-password')}|"spec"`));
  expect(new Set(relay.requests.map(({ method }) => method))).toEqual(new Set(['GET']));
});

test('a baseline fails only on what it did not have, and calls nothing resolved that was not read', async ({
  cluster,
  folder,
}) => {
  const file = join(folder, 'known.json');
  const scan = (...flags: string[]) => runCli(['scan', ...flagsFor(cluster, '--stuck-after', '0', ...flags)]);
  const first = await scan('-o', 'json');
  writeFileSync(file, first.stdout);
  const [same, narrowed] = await Promise.all([
    scan('--baseline', file),
    scan('--baseline', file, '-n', 'default'),
  ]);
  expect([first.code, same.code, narrowed.code]).toEqual([1, 0, 0]);
  expect(narrowed.stdout).toMatch(/0 resolved.*Not known to be resolved\n.*2 ConfigMaps.*not read/s);

  await shop.removeFinalizer(old, HOLD);
  await other.removeFinalizer('configmap/spread', HOLD);
  await heldConfigMap(shop, 'fresh');
  const later = await scan('--baseline', file);
  expect(later.code).toBe(1);
  expect(later.stdout).toMatch(/^new .*ConfigMap fresh.*\nResolved\n {2}stuck-deletion: 2 ConfigMaps/ms);
});
