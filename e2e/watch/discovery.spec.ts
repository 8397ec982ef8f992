import { ControlPlane } from '../cluster/control-plane';
import { expect } from '../fixtures';
import { defineKinds } from './many-kinds';
import { test } from './watcher';

// These specs break discovery for the whole cluster, so they share a control plane of their own.
let cluster: ControlPlane;
test.beforeAll(async () => {
  cluster = await ControlPlane.start();
  await cluster.stopControllerManager();
});
test.afterAll(() => cluster.stop());

async function namespace(name: string, group?: string) {
  const stage = cluster.in(name, group);
  await stage.make('v1', 'Namespace', name);
  return stage;
}

test('a CRD is watched from its creation, through its deletion, and again when it is back', async ({
  watch,
}) => {
  const watcher = await watch(cluster.kubeconfig).synced();
  const s = await namespace('comings');
  const groupKind = `Widget.${s.group}`;
  const crd = await s.crd('Widget');
  const first = await s.cr('Widget', 'a', { finalizers: [`${s.group}/hold`] });
  await expect.poll(() => watcher.holds(first)).toBe(true);

  await s.delete(crd);
  await expect.poll(() => watcher.graph.object(first.metadata.uid)?.deletedAt).toBeDefined();
  await watcher.becomes(groupKind, 'live');
  await s.removeFinalizer(first, `${s.group}/hold`);
  await expect.poll(() => watcher.graph.kind(groupKind)).toBeUndefined();
  await watcher.equals(cluster);

  await s.crd('Widget');
  const second = await s.cr('Widget', 'a');
  await expect.poll(() => watcher.holds(second)).toBe(true);
  await watcher.equals(cluster);
});

test('a server without aggregated discovery gives the same kinds', async ({ watch, startRelay }) => {
  const relay = await startRelay(cluster);
  relay.inject(({ type, headers }) => void (type === 'discovery' && (headers.accept = 'application/json')));
  const watchers = await Promise.all(
    [relay.kubeconfig(), cluster.kubeconfig].map((path) => watch(path).synced()),
  );
  const [legacy, aggregated] = watchers.map(({ graph }) =>
    Object.fromEntries(graph.kinds().map((info) => [info.groupKind, info])),
  );

  expect(relay.requests.map(({ path }) => path)).toContain('/apis/apps/v1');
  expect(legacy).toEqual(aggregated);
  expect(aggregated).toMatchObject({
    Event: { watched: false },
    'HorizontalPodAutoscaler.autoscaling': {
      apiVersion: 'autoscaling/v2',
      apiVersions: ['autoscaling/v2', 'autoscaling/v1'],
    },
  });
});

test('a kind that discovery omits but that is still served keeps its objects', async ({
  watch,
  startRelay,
}) => {
  const relay = await startRelay(cluster);
  const watcher = await watch(relay.kubeconfig()).synced();
  const held = watcher.graph.ofKind('ClusterRole.rbac.authorization.k8s.io').length;
  relay.inject(({ path }) => (path === '/apis' ? { rewrite: (answer) => (answer.items = []) } : undefined));
  relay.cut('configmaps');

  const checks = () =>
    relay.requests.filter(({ path, query }) => path.endsWith('/clusterroles') && query.get('limit') === '1');
  await expect.poll(() => checks().length).toBeGreaterThanOrEqual(2);
  expect(held).toBeGreaterThan(0);
  expect(watcher.graph.ofKind('ClusterRole.rbac.authorization.k8s.io')).toHaveLength(held);
});

test('with 300 CRDs, lists are few at a time, Retry-After is honoured, and every kind is watched', async ({
  watch,
  startRelay,
}) => {
  const s = await namespace('many');
  const kinds = await defineKinds(s, 300);
  const relay = await startRelay(cluster);
  const throttled = new Map<string, number>();
  relay.inject(({ type, path, at }) => {
    if (type !== 'list' || !/^\/apis\/g\d\d0\./.test(path) || throttled.size >= 5 || throttled.has(path))
      return undefined;
    throttled.set(path, at);
    return { status: 429, retryAfter: 2 };
  });
  const watcher = watch(relay.kubeconfig());
  const isLive = ({ kind, group }: (typeof kinds)[number]) => watcher.graph.isLive(`${kind}.${group}`);
  await expect.poll(() => kinds.filter(isLive).length, { timeout: 180_000 }).toBe(300);

  const lists = relay.requests.filter(({ type }) => type === 'list');
  const openAt = (time: number) =>
    lists.filter(({ at, endedAt = Infinity }) => at <= time && time < endedAt).length;
  expect(Math.max(...lists.map(({ at }) => openAt(at)))).toBeLessThanOrEqual(8);
  expect(throttled.size).toBe(5);
  for (const [path, at] of throttled)
    expect(lists.filter((list) => list.path === path)[1]!.at - at).toBeGreaterThanOrEqual(2000);
  const last = await s.make(`${kinds[299]!.group}/v1`, 'Thing', 'last');
  await expect.poll(() => watcher.holds(last)).toBe(true);
  // A watch past the limit of 100 on one connection would wait unsent.
  const watched = () => relay.requests.filter(({ type, endedAt }) => type === 'watch' && !endedAt);
  await expect.poll(() => watched().length).toBeGreaterThanOrEqual(watcher.coverage().kinds);
  expect(relay.wire.multiplexed).toBe(4);
});
