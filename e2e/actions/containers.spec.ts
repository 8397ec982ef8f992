import { BLOCKING, ownedBy } from '../cluster/objects';
import { ANY_SCHEMA, type Stage } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { reportCase } from '../support/side-by-side';
import { until } from '../support/until';
import { type Case, forecasting, foretells, named, warnsOf } from './foretell';
import { deletion, HOLD, Operator, removal } from './operator';

/** What goes with a CRD once it has no instance left. */
const definitionOf = ({ group }: Stage, plural: string) => [
  `APIService/v1.${group}`,
  `CustomResourceDefinition/${plural}.${group}`,
];
const dataOf = ({ namespace }: Stage) => [`PersistentVolume/${namespace}`, 'PersistentVolumeClaim/data'];

const CASES: Record<string, Case> = {
  'a namespace keeps its other contents while a Pod remains': async (operator, s) => {
    const pod = await s.pod('worker', { finalizers: [HOLD] });
    const secret = await s.secret('credentials');
    await s.boundClaim('data', s.namespace, 'Delete');
    const namespace = await s.get(`namespace/${s.namespace}`);
    await warnsOf(operator, deletion(namespace), 'is destroyed once the hang is cleared');
    await foretells(operator, s, deletion(namespace), {
      gone: [],
      stuck: [`Namespace/${s.namespace}`, 'Pod/worker'],
    });
    expect((await s.get(secret)).metadata.deletionTimestamp).toBeUndefined();
    const contents = ['Pod/worker', 'Secret/credentials', 'ServiceAccount/default', ...dataOf(s)];
    const gone = ['ConfigMap/kube-root-ca.crt', `Namespace/${s.namespace}`, ...contents];
    await foretells(operator, s, removal(pod), { gone, stuck: [] });
  },

  'a CRD waits for an instance whose controller is alive': async (operator, s) => {
    const crd = await s.crd('Bucket');
    const definition = `CustomResourceDefinition/${crd.metadata.name}`;
    await s.operator('bucket-operator', 'buckets', 'ready');
    await s.cr('Bucket', 'scratch');
    await s.addFinalizer(await s.cr('Bucket', 'assets'), `${s.group}/empty`, 'bucket-operator');
    await expect
      .poll(async () => (await operator.plan(deletion(crd))).forecast.hangs)
      .toMatchObject([{ verdict: 'alive', clears: true }]);
    const plan = await foretells(operator, s, deletion(crd), {
      gone: ['Bucket/scratch'],
      stuck: ['Bucket/assets', definition],
    });
    expect(named(plan.forecast.afterwards!.gone)).toEqual(
      [...definitionOf(s, 'buckets'), 'Bucket/assets'].sort(),
    );
    expect(plan.forecast.afterwards!.stuckCount).toBe(0);
  },

  'a volume waits for its claim, and that for a Pod that has ended': async (operator, s) => {
    const { claim, volume } = await s.boundClaim('data', s.namespace);
    const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
    await s.pod('unscheduled', {}, { volumes });
    const node = await s.node(s.namespace);
    const user = await s.pod('user', {}, { volumes, nodeName: node.metadata.name });
    // A Pod that has ended needs no kubelet to go, and holds the claim all the same.
    await s.setStatus(user, { phase: 'Succeeded' });
    const both = dataOf(s);
    await foretells(operator, s, deletion(volume), { gone: [], stuck: both.slice(0, 1) });
    const { forecast } = await foretells(operator, s, deletion(claim), { gone: [], stuck: both });
    expect(forecast.hangs).toMatchObject([{ summary: expect.stringContaining('Pod user') }]);
    await foretells(operator, s, deletion(user), { gone: [...both, 'Pod/user'], stuck: [] });
  },

  "a CRD's instances go in spite of a dead webhook": async (operator, s) => {
    const crd = await s.crd('Database');
    await s.collectorWatches('Database');
    const database = await s.cr('Database', 'db');
    await s.patch((await s.boundClaim('data', s.namespace, 'Delete')).claim, { metadata: ownedBy(database) });
    await operator.engine.seen(await s.deadWebhook(s.group, 'databases', 'UPDATE', 'DELETE'));
    await until('the webhook to refuse', () => s.webhookRefuses(database));
    await warnsOf(operator, deletion(crd), 'The data of PersistentVolumeClaim data (1Gi)');
    const gone = [...definitionOf(s, 'databases'), 'Database/db', ...dataOf(s)];
    await foretells(operator, s, deletion(crd), { gone });
  },

  'a dead conversion webhook that is not called holds nothing': async (operator, s) => {
    const crd = await s.crd('Cache');
    await s.collectorWatches('Cache');
    const parent = await s.configMap('parent');
    const cache = await s.cr('Cache', 'hot', ownedBy(parent));
    await s.patch((await s.boundClaim('data', s.namespace, 'Delete')).claim, { metadata: ownedBy(cache) });
    const versions = ['v1', 'v1beta1'].map((name) => ({
      name,
      storage: name === 'v1',
      served: true,
      schema: ANY_SCHEMA,
    }));
    const clientConfig = { service: { namespace: s.namespace, name: 'uninstalled-webhook' } };
    const conversion = { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'], clientConfig } };
    await s.patch(crd, { spec: { versions, conversion } });
    await until(
      'the engine to see both versions',
      () => operator.engine.graph.kind(`Cache.${s.group}`)?.apiVersions[1],
    );
    await foretells(operator, s, deletion(parent), { gone: ['ConfigMap/parent', 'Cache/hot', ...dataOf(s)] });
    await s.delete(crd);
  },

  'the instances of a CRD that serves no version are said to be unseen': async (operator, s) => {
    const crd = await s.crd('Relic');
    await s.cr('Relic', 'last');
    await s.patch(crd, [{ op: 'replace', path: '/spec/versions/0/served', value: false }]);
    await expect
      .poll(async () => (await operator.plan(deletion(crd))).forecast.unseen)
      .toContainEqual(expect.objectContaining({ summary: expect.stringContaining('serves no version') }));
  },

  'a dead webhook on finalize holds a namespace until it is deleted': async (operator, s) => {
    const webhook = await s.deadWebhook('', 'namespaces/finalize', 'UPDATE');
    const contents = ['ConfigMap/kube-root-ca.crt', 'ServiceAccount/default'];
    const namespace = `Namespace/${s.namespace}`;
    const action = deletion(await s.get(namespace));
    const { forecast } = await foretells(operator, s, action, { gone: contents, stuck: [namespace] });
    expect(forecast.hangs).toMatchObject([{ reason: 'admission-webhook' }]);
    const causes = operator.engine.diagnosis.findings().flatMap(({ finding }) => finding.causes);
    expect(causes).toContainEqual(
      expect.objectContaining({
        reason: 'admission-webhook',
        object: expect.objectContaining({ name: s.namespace }),
      }),
    );
    const gone = [`ValidatingWebhookConfiguration/${s.namespace}`, namespace];
    await foretells(operator, s, deletion(webhook), { gone });
  },

  'a Pod and its ephemeral claim wait for a dead Node, and not for each other': async (operator, s) => {
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
    const volumes = [{ name: 'scratch', ephemeral: { volumeClaimTemplate: { spec } } }];
    await s.node(s.namespace, 'Unknown');
    const pod = await s.pod('cache', {}, { volumes, nodeName: s.namespace });
    await until('the claim', () => s.find('pvc/cache-scratch'));
    const stuck = ['PersistentVolumeClaim/cache-scratch', 'Pod/cache'];
    const { forecast } = await foretells(operator, s, deletion(pod, 'Foreground'), { stuck });
    expect(forecast.hangs).toMatchObject([{ reason: 'node-unreachable' }]);
  },

  'a VolumeAttributesClass goes once its only claim does': async (operator, s) => {
    const fields = { driverName: 'disk.example.com', parameters: { iops: '500' } };
    const made = await s.make('storage.k8s.io/v1', 'VolumeAttributesClass', s.namespace, {}, fields);
    await until('the class to be protected', async () => (await s.get(made)).metadata.finalizers);
    const claim = await s.claim('data', { volumeAttributesClassName: s.namespace });
    const action = { ...deletion(made), uids: [made.metadata.uid, claim.metadata.uid] };
    const gone = ['PersistentVolumeClaim/data', `VolumeAttributesClass/${s.namespace}`];
    await expect
      .poll(async () => (await operator.plan(deletion(made))).forecast.hangs)
      .toMatchObject([{ reason: 'class-in-use' }]);
    await foretells(operator, s, action, { gone });
  },
};

for (const title of Object.keys(CASES))
  test(title, ({ cluster, engine }) =>
    reportCase(CASES, async () => {
      const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));
      return forecasting(operator, cluster, 'containers');
    }),
  );

// Apart from the cases above, since they restart the collector, which then forgets to try this dependent again.
test('a dependent that blocks nobody goes once the webhook that refused its deletion has', async ({
  cluster,
  engine,
}) => {
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));
  const s = await cluster.namespace('bystander');
  const owner = await s.secret('owner');
  const blocker = await s.secret('blocker', { ...ownedBy(owner, BLOCKING), finalizers: [HOLD] });
  const bystander = await s.configMap('bystander', ownedBy(owner));
  await Promise.all([blocker, bystander].map((dependent) => s.collectorSees(dependent)));
  const webhook = await s.deadWebhook('', 'configmaps', 'DELETE');
  await until('the webhook to refuse', async () => {
    const plan = await operator.plan(deletion(bystander));
    return plan.refusedBy === 'dry-run';
  });
  await s.delete(owner, 'Foreground');
  await until(
    'the owner to be seen waiting',
    () => operator.engine.graph.object(blocker.metadata.uid)?.deletedAt,
  );
  const { forecast } = await operator.plan(deletion(webhook));
  expect(named(forecast.gone)).toContain('ConfigMap/bystander');
  await operator.perform(deletion(webhook));
  await until('the collector to try again', () => s.isGone(bystander));
});

test('a claim that was made again under the same name does not hold the old volume', async ({
  startCluster,
  engine,
}) => {
  const cluster = await startCluster();
  const s = await cluster.namespace('namesake');
  const { claim, volume } = await s.boundClaim('data', s.namespace, 'Delete');
  // With no binder, the volume goes on saying that it is bound.
  await cluster.stopControllerManager();
  await s.removeFinalizer(claim, 'kubernetes.io/pvc-protection');
  await s.delete(claim);
  const namesake = await s.claim('data', { volumeName: s.namespace, storageClassName: '' });
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));

  const plan = await operator.plan(deletion(namesake));
  expect([named(plan.forecast.gone), plan.warnings]).toEqual([['PersistentVolumeClaim/data'], []]);
  await s.delete(volume);
  const finding = await until('the volume to be stuck', () =>
    operator.engine.diagnosis.findings().find(({ finding: { type } }) => type === 'stuck-deletion'),
  );
  expect(JSON.stringify(finding.finding)).not.toContain(namesake.metadata.uid);
  await cluster.startControllerManager();
  await expect.poll(() => s.isGone(volume)).toBe(true);
  expect(await s.isTerminating(namesake)).toBe(false);
});

test('before Kubernetes 1.33 a Pod keeps nothing else in its namespace', async ({ startCluster, engine }) => {
  const flags = ['--emulated-version=1.32'];
  const cluster = await startCluster({ apiServerFlags: flags, controllerFlags: flags });
  const s = await cluster.namespace('unordered');
  await s.pod('worker', { finalizers: [HOLD] });
  await s.boundClaim('data', s.namespace, 'Delete');
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));

  const { warnings } = await foretells(operator, s, deletion(await s.get('namespace/unordered')), {
    gone: ['ConfigMap/kube-root-ca.crt', 'ServiceAccount/default', ...dataOf(s)],
    stuck: ['Namespace/unordered', 'Pod/worker'],
  });
  expect(warnings).toEqual([expect.stringContaining('on PersistentVolume unordered is destroyed:')]);
});
