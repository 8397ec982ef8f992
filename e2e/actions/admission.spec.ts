import { startMutator } from '../cluster/mutator';
import { BLOCKING, ownedBy } from '../cluster/objects';
import { expect } from '../fixtures';
import { until } from '../support/until';
import { test } from '../watch/watcher';
import { deletion, HOLD, Operator, release, removal, uidsOf } from './operator';

const ADMISSION = 'admissionregistration.k8s.io/v1';
const UPDATES = [{ apiGroups: [''], apiVersions: ['v1'], resources: ['configmaps'], operations: ['UPDATE'] }];
const within = (namespace: string) => ({ matchLabels: { 'kubernetes.io/metadata.name': namespace } });

test('a missing permission shows in the plan, and each object of many gets its own answer', async ({
  cluster,
  engine,
}) => {
  const s = await cluster.namespace('admission-rights');
  const [theirs, others] = await Promise.all(
    ['theirs', 'others'].map((name) => s.configMap(name, { finalizers: [HOLD] })),
  );
  await s.grant('Role', 'one-object', { kind: 'User', name: 'ana' }, [
    { apiGroups: [''], resources: ['configmaps'], verbs: ['patch'], resourceNames: ['theirs'] },
  ]);
  // As the chart's account: it may list and impersonate, and neither get nor write.
  await s.grant('ClusterRole', 'admission-rights-viewer', { kind: 'User', name: 'viewer' }, [
    { apiGroups: ['*'], resources: ['*'], verbs: ['list', 'watch', 'impersonate'] },
  ]);
  const running = await engine({ kubeconfig: cluster.writeKubeconfig({ user: 'viewer' }) });
  const ana = new Operator(running, { user: 'ana', groups: [] });

  const refused = await ana.plan(deletion(theirs!));
  expect(refused).toMatchObject({
    allowed: false,
    refusedBy: 'dry-run',
    forecast: { stuck: [{ name: 'theirs' }] },
  });
  expect(refused.refusal).toContain('User "ana" cannot delete');
  await expect(ana.perform(deletion(theirs!))).rejects.toMatchObject({ status: 403 });

  const both = { ...removal(theirs!), uids: uidsOf(theirs!, others!) };
  expect((await ana.plan(both)).warnings.join()).toContain('1 object will be left out');
  expect(await ana.perform(both)).toMatchObject([{ outcome: 'done' }, { outcome: 'refused' }]);
  expect(ana.entries).toMatchObject([{ user: 'ana', object: { name: 'theirs' }, after: { finalizers: [] } }]);
  await s.delete('clusterrolebinding/admission-rights-viewer');
});

test('a policy that refuses is named', async ({ cluster, engine }) => {
  const s = await cluster.namespace('admission-policy');
  const held = await s.configMap('held', { finalizers: [HOLD] });
  const matchConstraints = { resourceRules: UPDATES, namespaceSelector: within(s.namespace) };
  const validations = [{ expression: 'false', message: 'changes are frozen' }];
  await s.make(
    ADMISSION,
    'ValidatingAdmissionPolicy',
    'freeze',
    {},
    { spec: { matchConstraints, validations } },
  );
  const spec = { policyName: 'freeze', validationActions: ['Deny'] };
  const binding = await s.make(ADMISSION, 'ValidatingAdmissionPolicyBinding', 'freeze', {}, { spec });
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));

  await expect
    .poll(async () => (await operator.plan(removal(held))).refusal)
    .toMatch(/policy freeze refuses.*changes are frozen/);
  await s.delete(binding);
});

test('a write that a webhook undoes is warned of, and has no effect', async ({ cluster, engine }) => {
  const s = await cluster.namespace('admission-mutation');
  const held = await s.configMap('held', { finalizers: [HOLD] });
  await s.delete(held);
  const mutator = await startMutator(s, held, [{ op: 'add', path: '/metadata/finalizers', value: [HOLD] }]);
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));

  expect((await operator.plan(removal(held))).warnings.join()).toContain('mutating webhook');
  expect(await operator.perform(removal(held))).toMatchObject([{ outcome: 'no-effect' }]);
  await mutator.stop();
});

test('no dry run is sent where the APIService is unseen, since its server might really write', async ({
  cluster,
  engine,
  startRelay,
}) => {
  const s = await cluster.namespace('admission-unseen');
  await s.crd('Report');
  const report = await s.cr('Report', 'weekly');
  const relay = await startRelay(cluster);
  const dryRunsWith = async (excludeKinds: string[]) => {
    const operator = new Operator(await engine({ kubeconfig: relay.kubeconfig(), excludeKinds }));
    const plan = await operator.plan(deletion(report));
    expect(plan.allowed).toBe(true);
    return [plan.dryRun.passed, relay.requests.filter(({ method }) => method === 'DELETE').length];
  };
  expect(await dryRunsWith(['APIService'])).toEqual([0, 0]);
  expect(await dryRunsWith([])).toEqual([1, 1]);
});

test('a plan for many objects says what is a sample, and tries them all once one is refused', async ({
  cluster,
  engine,
}) => {
  const s = await cluster.namespace('admission-sample');
  const make = (name: string, length: number) =>
    Promise.all(
      Array.from({ length }, (_, index) => s.configMap(`${name}-${index}`, { finalizers: [HOLD] })),
    );
  const [denied, allowed] = [await make('denied', 30), await make('allowed', 25)];
  await Promise.all(allowed.slice(2).map((held) => s.delete(held)));
  const resourceNames = allowed.map(({ metadata }) => metadata.name!);
  await s.grant('Role', 'some', { kind: 'User', name: 'ana' }, [
    { apiGroups: [''], resources: ['configmaps'], verbs: ['patch'], resourceNames },
  ]);
  const ana = new Operator(await engine({ kubeconfig: cluster.kubeconfig }), { user: 'ana', groups: [] });
  const removalOf = (...objects: typeof allowed) => ({ ...removal(objects[0]!), uids: uidsOf(...objects) });

  const sampled = await ana.plan(removalOf(...allowed));
  expect(sampled.dryRun).toEqual({ passed: 20, rejected: 0, untried: 5 });
  expect(JSON.stringify(sampled.explanation.consequences)).toContain('Only a sample of 20 had a dry run');
  expect(sampled.warnings.join()).toContain('2 objects that nobody has deleted');

  const mixed = await ana.plan(removalOf(...denied, ...allowed));
  expect(mixed).toMatchObject({ allowed: true, targetCount: 25, dryRun: { passed: 25, rejected: 30 } });
  expect(mixed.warnings).toContainEqual(expect.stringMatching(/^30 objects will be left out/));
  const results = await ana.perform(removalOf(...denied, ...allowed), mixed);
  expect(results.filter(({ outcome }) => outcome === 'done')).toHaveLength(25);
});

test('a dependent whose owner went with its CRD may go once nothing holds the collector back', async ({
  cluster,
  engine,
}) => {
  const s = await cluster.namespace('admission-remembered');
  const crd = await s.crd('Widget');
  await s.collectorWatches('Widget');
  const widget = await s.cr('Widget', 'owner');
  const owned = ownedBy(widget, BLOCKING);
  const never = { apiVersion: 'never.example.com/v1', kind: 'Never', name: 'never', uid: 'never' };
  const refused = await s.configMap('refused', owned);
  const defeated = await s.secret('defeated', { ownerReferences: [...owned.ownerReferences, never] });
  await Promise.all([widget, refused, defeated].map((one) => s.collectorSees(one)));
  const webhook = await s.deadWebhook('', 'configmaps', 'UPDATE', 'DELETE');
  await until('the webhook to refuse', () => s.webhookRefuses(refused));
  await s.delete(crd);
  await until('the CRD to go', () => s.isGone(crd));
  const running = await engine({ kubeconfig: cluster.kubeconfig });
  await until('its kind to go', () => !running.graph.kind(`Widget.${s.group}`));
  const operator = new Operator(running);

  for (const [action, name] of [
    [deletion(webhook), 'refused'],
    [release(defeated, never.uid), 'defeated'],
  ] as const) {
    expect((await operator.plan(action)).forecast.uncertain).toMatchObject([{ name }]);
    await operator.perform(action);
  }
  await until('both to be collected', async () => (await s.isGone(refused)) && s.isGone(defeated));
});
