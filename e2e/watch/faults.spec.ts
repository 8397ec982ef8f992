import { text } from 'node:stream/consumers';
import { messageOf } from '@/lib/model/errors/problem';
import { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import { RBAC, type Stage } from '../cluster/stage';
import { expect } from '../fixtures';
import { until } from '../support/until';
import { FAULTS, Route } from './faults';
import { clientFor, test, type Watcher } from './watcher';
import { Wire } from './wire';

let cluster: ControlPlane;
let shop: Stage;

/** One real trouble, whose controller is alive, beside a healthy workload. A gap must turn neither into anything else. */
test.beforeAll(async () => {
  cluster = await ControlPlane.start();
  shop = await cluster.namespace('shop');
  await Promise.all([
    shop.crd('Database'),
    shop.operator('db-operator', 'databases', 'ready'),
    shop.workload('Deployment', 'web', 2),
  ]);
  await shop.delete(
    await shop.cr('Database', 'orders', { finalizers: [`${shop.group}/cleanup`] }, 'db-operator'),
  );
});
test.afterAll(() => cluster.stop());

function expectNothingInvented({ claims }: Watcher): void {
  const honest = ['stuck-deletion orders alive', 'stuck-deletion orders unknown'];
  expect([...claims].filter((claim) => !honest.includes(claim))).toEqual([]);
}

async function seesTheTrouble({ claims }: Watcher): Promise<void> {
  await expect.poll(() => [...claims]).toContain('stuck-deletion orders alive');
}

async function endure(name: string, route: Route, watcher: Watcher): Promise<void> {
  const { inflict, shows } = FAULTS[name]!;
  const { stage: s, relay } = route;
  const secrets = await Promise.all([s.secret(`${name}-deleted`), s.secret(name)]);
  await until('its Secrets to be seen', () => secrets.every((secret) => watcher.holds(secret)));
  watcher.states.length = relay.requests.length = 0;

  const mend = await inflict(route);
  // Unseen, one Secret goes, and another is recreated under its name as the owner of something that may be seen.
  await Promise.all(secrets.map((secret) => s.delete(secret)));
  await s.configMap(name, ownedBy(await s.secret(name), CONTROLLER));
  await until(shows, () => watcher.states.includes(shows));
  // What is stale is still shown; what may no longer be read is not.
  expect(watcher.graph.ofKind('Secret').length > 0).toBe(shows.endsWith('stale'));
  if (name === 'next-page-expired') {
    await until('a next page to be asked for', () =>
      relay.requests.some(({ query }) => query.has('continue')),
    );
  }

  await mend();
  await watcher.equals(cluster);
  expectNothingInvented(watcher);
}

test('through every fault the gap is shown and nothing is invented, and then the graph equals a fresh list', async ({
  watch,
  startRelay,
}) => {
  // These take 20 s to show, so each has a route of its own, and the others share one meanwhile.
  const slow = ['frozen', 'one-watch-frozen', 'rights-revoked'];
  const routes = [...slow.map((name) => [name]), Object.keys(FAULTS).filter((name) => !slow.includes(name))];
  const lanes = (['HTTP/1.1', 'HTTP/2'] as const)
    .flatMap((protocol) => routes.map((names) => ({ protocol, names })))
    // That takes a minute to show, so it is left to the soak.
    .filter(({ protocol, names }) => protocol !== 'HTTP/2' || !names.includes('one-watch-frozen'));
  await Promise.all(
    lanes.map(async ({ protocol, names }, lane) => {
      const route = await Route.open(cluster, await startRelay(cluster, protocol), `lane-${lane}`);
      const watcher = watch(route.kubeconfig);
      await seesTheTrouble(watcher);
      await watcher.equals(cluster);
      const watches = route.relay.requests.filter(({ type }) => type === 'watch');
      expect(watches.map((seen) => seen.protocol)).toContain(protocol);
      for (const name of names) await test.step(`${name}, ${protocol}`, () => endure(name, route, watcher));
      watcher.stop();
    }),
  );
});

test('pings find a frozen connection to the API server, and spare a quiet one, also after a GOAWAY', async ({
  watch,
}) => {
  // The API server ends each connection of an anonymous user with a GOAWAY, and lets the watches on it go on.
  const rules = [{ apiGroups: [''], resources: ['secrets', 'limitranges'], verbs: ['list', 'watch'] }];
  const anyone = { kind: 'User', name: 'system:anonymous' } as const;
  await shop.grant('ClusterRole', 'anyone', anyone, rules);
  await shop.patch(`clusterrolebindings.${RBAC}/system:discovery`, {
    subjects: [{ kind: 'Group', name: 'system:authenticated' }, anyone],
  });
  const wire = await Wire.to(cluster.ports.api);
  const path = `/api/v1/namespaces/${shop.namespace}/limitranges`;
  const outcomes = async (server: string) => {
    const clients = [undefined, {}].map((credentials) =>
      clientFor(cluster.writeKubeconfig({ cluster: { server }, credentials })),
    );
    const query = { watch: 'true', resourceVersion: '0', timeoutSeconds: '12' };
    const { signal } = new AbortController();
    const streams = await Promise.all(clients.map((client) => client.stream({ path, query, signal })));
    return streams.map((stream) => text(stream).then(() => stream.rstCode, messageOf));
  };
  const [frozen, quiet] = await Promise.all([outcomes(wire.url), outcomes(cluster.url)]);
  const thaw = wire.freeze();
  expect(await Promise.all(frozen)).toEqual(Array(2).fill(expect.stringContaining('did not answer a ping')));
  expect(await Promise.all(quiet)).toEqual([0, 0]);

  thaw();
  const anonymous = await watch(cluster.writeKubeconfig({ credentials: {} })).synced();
  const admin = await watch(cluster.writeKubeconfig({ cluster: { server: wire.url } })).synced();
  const secret = await shop.secret('after-goaway');
  for (const watcher of [anonymous, admin]) await expect.poll(() => watcher.holds(secret)).toBe(true);
  expect(anonymous.states).not.toContain('Secret stale');
  expect(wire.multiplexed).toBe(1);
  wire.stop();
});

test('a cut watch resumes where it was, without a new list, also behind a proxy that holds headers back', async ({
  watch,
  startRelay,
}) => {
  const relay = await startRelay(cluster);
  relay.holdsHeaders = true;
  const watcher = await watch(relay.kubeconfig()).synced();
  relay.requests.length = 0;
  relay.cut('secrets');
  const missed = await shop.secret('missed');

  await expect.poll(() => watcher.holds(missed)).toBe(true);
  await watcher.equals(cluster);
  expect(watcher.states).toContain('Secret stale');
  expect(relay.requests.filter(({ type, path }) => type === 'list' && path.endsWith('/secrets'))).toEqual([]);
});

test('the API server is killed and restarted, and a CRD is recreated before it is reached again', async ({
  watch,
  startRelay,
}) => {
  const relay = await startRelay(cluster);
  const crd = await shop.crd('Cache');
  await shop.cr('Cache', 'sessions');
  // As after a restore of etcd, this kind's last version will lie in the server's future.
  const restore = relay.inject(({ type, path }) =>
    type === 'list' && path.endsWith('/resourcequotas')
      ? { rewrite: (list) => (list.metadata = { resourceVersion: '999999999' }) }
      : undefined,
  );
  const [direct, late] = await Promise.all([
    watch(cluster.kubeconfig).synced(),
    watch(relay.kubeconfig()).synced(),
  ]);
  await Promise.all([direct, late].map(seesTheTrouble));
  restore();

  await cluster.stopApiServer();
  for (const watcher of [direct, late]) {
    await expect.poll(() => [watcher.connection.state, watcher.coverage().live]).toEqual(['unreachable', 0]);
    expect(watcher.graph.ofKind('Pod')).toHaveLength(3);
  }
  const reopen = relay.inject(() => ({ status: 503 }));
  await cluster.startApiServer();
  await shop.make('v1', 'ResourceQuota', 'unseen');
  await shop.delete(crd);
  await expect.poll(() => shop.isGone(crd)).toBe(true);
  await shop.crd('Cache');
  await shop.cr('Cache', 'sessions');
  reopen();

  for (const watcher of [direct, late]) {
    await watcher.equals(cluster);
    expectNothingInvented(watcher);
  }
});

test('a local clock that is hours wrong changes nothing', async ({ watch }) => {
  const trueNow = Date.now;
  Date.now = () => trueNow() + 48 * 3_600_000;
  try {
    const watcher = await watch(cluster.kubeconfig).synced();
    await watcher.engine.ready();
    expect(Math.abs(watcher.engine.diagnosis.now() - trueNow())).toBeLessThan(60_000);
    // By the local clock the operator's Lease expired a day ago.
    await seesTheTrouble(watcher);
    expectNothingInvented(watcher);
    watcher.stop();
  } finally {
    Date.now = trueNow;
  }
});

test('the clock is not set by a gateway that answers in the API server’s place', async ({ startRelay }) => {
  const relay = await startRelay(cluster);
  const client = clientFor(relay.kubeconfig());
  relay.inject(() => ({ status: 503, date: new Date(Date.now() + 48 * 3_600_000) }));
  expect(await client.request({ method: 'GET', path: '/version' })).toMatchObject({ status: 503 });
  expect(Math.abs(client.now() - Date.now())).toBeLessThan(60_000);
  client.close();
});
