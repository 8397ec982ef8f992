import { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { expect } from '../fixtures';
import { FAULTS, Route } from './faults';
import { test, type Watcher } from './watcher';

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

/** What a watch of Secrets misses: one deleted, one recreated under its name, and a new owner of something still seen. */
async function changeBehindItsBack(s: Stage): Promise<void> {
  await Promise.all([s.delete('secret/deleted'), s.delete('secret/recreated')]);
  await s.configMap('dependent', ownedBy(await s.secret('recreated'), CONTROLLER));
}

// Some faults take 20 s to show, so all are inflicted at once, each on a route of its own.
test('through every fault the gap is shown and nothing is invented, and then the graph equals a fresh list', async ({
  watch,
  startRelay,
}) => {
  const outcomes = Object.entries(FAULTS).map(([name, fault]) =>
    test.step(name, async () => {
      const route = await Route.open(cluster, await startRelay(cluster), name);
      await Promise.all([route.stage.secret('deleted'), route.stage.secret('recreated')]);
      const watcher = await watch(route.kubeconfig).synced();
      await expect.poll(() => watcher.coverage().gaps).toEqual([]);
      await seesTheTrouble(watcher);
      watcher.states.length = 0;

      const mend = await fault.inflict(route);
      await changeBehindItsBack(route.stage);
      await expect.poll(() => watcher.states, `${name} shows`).toContain(fault.shows);
      // What is stale is still shown; what may no longer be read is not.
      expect(watcher.graph.ofKind('Secret').length > 0, `${name} keeps Secrets`).toBe(
        fault.shows.endsWith('stale'),
      );
      if (name === 'next-page-expired') {
        await expect
          .poll(() =>
            route.relay.requests.some(({ query }) => query.has('continue') && query.get('limit') === '1'),
          )
          .toBe(true);
      }

      await mend();
      await watcher.equals(cluster);
      expectNothingInvented(watcher);
      watcher.stop();
    }),
  );
  await Promise.all(outcomes);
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
