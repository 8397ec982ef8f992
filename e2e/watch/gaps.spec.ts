import { NAMESPACE } from '@/lib/model/objects/kinds';
import { ANY_SCHEMA, type Stage } from '../cluster/stage';
import { expect } from '../fixtures';
import { deadApiservice } from '../scenarios/27-dead-apiservice';
import { deadConversion } from '../scenarios/28-dead-conversion';
import { until } from '../support/until';
import { test } from './watcher';

const READ = ['get', 'list', 'watch'];

function allow(
  s: Stage,
  scope: 'Role' | 'ClusterRole',
  resource: string,
  verbs = READ,
  resourceNames?: string[],
) {
  const rule = { apiGroups: [''], resources: [resource], verbs, resourceNames };
  return s.grant(scope, `${s.namespace}-${resource}`, { kind: 'User', name: 'watch-limited' }, [rule]);
}

test('a dead APIService and a dead conversion webhook are gaps, and all else is watched', async ({
  startCluster,
  watch,
}) => {
  const cluster = await startCluster();
  const watcher = await watch(cluster.kubeconfig).synced();
  const [api, conversion, mixed] = await Promise.all([
    cluster.namespace(deadApiservice.namespace, deadApiservice.group),
    cluster.namespace(deadConversion.namespace, deadConversion.group),
    cluster.namespace('mixed'),
  ]);
  // With objects stored in both versions, neither can be listed.
  const stageMixed = async () => {
    const crd = await mixed.crd('Gizmo');
    await mixed.cr('Gizmo', 'as-v1');
    const versions = ['v1', 'v2'].map((name) => ({
      name,
      storage: name === 'v2',
      served: true,
      schema: ANY_SCHEMA,
    }));
    await mixed.patch(crd, { spec: { versions } });
    await until('v2 to be served', () => mixed.make(`${mixed.group}/v2`, 'Gizmo', 'as-v2'));
    const clientConfig = { service: { namespace: 'mixed', name: 'uninstalled' } };
    const webhook = { conversionReviewVersions: ['v1'], clientConfig };
    await mixed.patch(crd, { spec: { conversion: { strategy: 'Webhook', webhook } } });
  };
  await Promise.all([deadApiservice.stage(api), deadConversion.stage(conversion), stageMixed()]);

  const late = watch(cluster.kubeconfig);
  for (const [each, state] of [
    [watcher, /stale|failed/],
    [late, /failed/],
  ] as const) {
    await expect
      .poll(() => each.coverage().gaps)
      .toMatchObject([
        {
          groupKind: `Gizmo.${mixed.group}`,
          state: expect.stringMatching(state),
          message: expect.stringContaining('conversion webhook'),
        },
        { groupKind: `${api.group}/v1beta1`, state: 'failed' },
      ]);
    await each.becomes(`Gadget.${conversion.group}`, 'live');
    expect(each.graph.ofKind(`Gadget.${conversion.group}`)).toMatchObject([
      { name: 'old', apiVersion: `${conversion.group}/v1` },
    ]);
  }

  await api.delete(`apiservice/v1beta1.${api.group}`);
  await expect.poll(() => late.graph.discovery().broken).toEqual([]);
});

test('with namespaces named, only those are watched, and their Namespace objects are found somehow', async ({
  cluster,
  watch,
  startRelay,
}) => {
  const [byName, byRole, other] = await Promise.all([
    cluster.namespace('watch-by-name'),
    cluster.namespace('watch-by-role'),
    cluster.namespace('watch-other'),
  ]);
  await Promise.all([
    allow(byName, 'ClusterRole', 'namespaces', READ, [byName.namespace]),
    allow(byRole, 'Role', 'namespaces'),
    ...[byName, byRole, other].map((s) => allow(s, 'Role', 'configmaps')),
    allow(byName, 'Role', 'serviceaccounts', ['list']),
  ]);
  const objects = await Promise.all([byName, byRole, other].map((s) => s.configMap('settings')));
  const relay = await startRelay(cluster);
  const credentials = { token: cluster.tokens.admin, as: 'watch-limited' };
  const namespaces = [byName.namespace, byRole.namespace];
  const watcher = await watch(relay.kubeconfig({ credentials }), { namespaces }).synced();

  expect(objects.map((object) => watcher.holds(object))).toEqual([true, true, false]);
  expect(watcher.coverage().namespaces).toEqual(namespaces);
  expect(watcher.graph.isLive('ConfigMap')).toBe(false);
  expect(relay.requests.filter(({ path }) => /^\/api\/v1\/configmaps|watch-other/.test(path))).toEqual([]);
  expect(watcher.graph.coverage('Secret', byName.namespace)).toMatchObject({
    state: 'forbidden',
    message: expect.stringMatching(/cannot list/),
  });
  await expect
    .poll(() => watcher.graph.coverage('ServiceAccount', byName.namespace))
    .toMatchObject({
      state: 'stale',
      message: expect.stringMatching(/cannot watch/),
    });
  expect(watcher.graph.ofKind('ServiceAccount')).toHaveLength(1);

  expect(watcher.graph.coverage(NAMESPACE)).toMatchObject({ state: 'forbidden' });
  for (const s of [byName, byRole]) {
    await watcher.becomes(NAMESPACE, 'live', s.namespace);
    await s.patch(`namespace/${s.namespace}`, { metadata: { labels: { seen: 'yes' } } });
    await expect.poll(() => watcher.graph.named(NAMESPACE, undefined, s.namespace)?.labels.seen).toBe('yes');
  }
  expect(watcher.graph.ofKind(NAMESPACE)).toHaveLength(2);
});

test('a kind that is left out is a gap and is never asked for', async ({ cluster, watch, startRelay }) => {
  const relay = await startRelay(cluster);
  const watcher = await watch(relay.kubeconfig(), {
    excludeKinds: ['secrets', 'cm', 'Deployment.apps'],
  }).synced();
  expect(watcher.coverage().gaps.map(({ groupKind }) => groupKind)).toEqual([
    'ConfigMap',
    'Deployment.apps',
    'Secret',
  ]);
  expect(relay.requests.filter(({ path }) => /\/(secrets|configmaps|deployments)$/.test(path))).toEqual([]);
});
