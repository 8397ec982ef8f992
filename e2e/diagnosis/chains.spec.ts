import { deletion, Operator, removal } from '../actions/operator';
import { named } from '../actions/foretell';
import { type KubeObject, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { startMutator } from '../cluster/mutator';
import { expect, test } from '../fixtures';
import { reportCase } from '../support/side-by-side';
import { type Case, diagnosing } from './cases';

const ADMISSION = 'admissionregistration.k8s.io/v1';
const ARGO = 'resources-finalizer.argocd.argoproj.io';

/** A Widget whose deletion waits for a healthy operator. */
async function heldWidget(s: Stage) {
  await s.crd('Widget');
  await s.operator(`${s.namespace}-operator`, 'widgets', 'ready');
  const widget = await s.addFinalizer(
    await s.cr('Widget', 'one'),
    `${s.group}/cleanup`,
    `${s.namespace}-operator`,
  );
  await s.delete(widget);
  return widget;
}

function wordsOn(answers: Parameters<Case>[1], object: KubeObject) {
  return () =>
    answers
      .detail(object)
      ?.deletion?.causes.map(({ summary }) => summary)
      .join(' ');
}

const CASES: Record<string, Case> = {
  "a condition about the deletion is in the cause, and another's is not": async (s, answers) => {
    const widget = await heldWidget(s);
    const conditions = [
      { type: 'Ready', status: 'False', reason: 'Offline', message: 'no replicas' },
      {
        type: 'Synced',
        status: 'False',
        reason: 'ReconcileError',
        message: 'cannot delete:\nbucket not empty',
      },
    ];
    await s.setStatus(widget, { conditions }, `${s.namespace}-operator`);
    await expect
      .poll(wordsOn(answers, widget))
      .toMatch(/running\. Its status says “cannot delete: bucket not empty” \(ReconcileError\)\.$/);
  },

  'a Warning of nine minutes ago still counts, and one of yesterday does not': async (s, answers) => {
    const widget = await heldWidget(s);
    await s.event(widget, 'Warning', 'Old', 'quota exceeded', 86_400);
    await s.event(widget, 'Warning', 'Refused', 'credentials have expired', 540);
    await expect.poll(wordsOn(answers, widget)).toContain('An Event says “credentials have expired”');
  },

  'a policy that denies only the removal is named': async (s, answers) => {
    const resourceRules = [
      { apiGroups: [s.group], apiVersions: ['v1'], resources: ['widgets'], operations: ['UPDATE'] },
    ];
    const validations = [{ expression: 'has(object.metadata.finalizers)', message: 'finalizers stay' }];
    await s.make(
      ADMISSION,
      'ValidatingAdmissionPolicy',
      s.namespace,
      {},
      { spec: { matchConstraints: { resourceRules }, validations } },
    );
    const spec = { policyName: s.namespace, validationActions: ['Deny'] };
    const binding = await s.make(ADMISSION, 'ValidatingAdmissionPolicyBinding', s.namespace, {}, { spec });
    const widget = await heldWidget(s);
    await expect
      .poll(() => answers.stuckOn(widget))
      .toEqual([`admission-denied ValidatingAdmissionPolicy/${s.namespace}`, 'finalizer Widget/one']);
    await s.delete(binding);
    await expect.poll(() => answers.stuckOn(widget)).toEqual(['finalizer Widget/one']);
  },

  'a webhook that puts the finalizer back is named': async (s, answers) => {
    const widget = await heldWidget(s);
    const patch = [{ op: 'add', path: '/metadata/finalizers', value: widget.metadata.finalizers }];
    const mutator = await startMutator(s, widget, patch);
    await expect
      .poll(() => answers.stuckOn(widget))
      .toEqual([`admission-undone MutatingWebhookConfiguration/${mutator.name}`, 'finalizer Widget/one']);
    await mutator.stop();
  },

  'a webhook that makes every update invalid is named': async (s, answers) => {
    const pod = await s.pod('report', { finalizers: [`${s.group}/collect`] });
    await s.delete(pod);
    const mutator = await startMutator(s, pod, [{ op: 'add', path: '/spec/hostname', value: 'injected' }]);
    await expect
      .poll(() => answers.stuckOn(pod))
      .toEqual([`invalid-object MutatingWebhookConfiguration/${mutator.name}`, 'finalizer Pod/report']);
    await mutator.stop();
  },

  'a GatewayClass waits for its Gateway': async (s, answers) => {
    const api = s.inGroup('gateway.networking.k8s.io');
    await Promise.all([api.crd('GatewayClass', 'Cluster'), api.crd('Gateway')]);
    const gatewayClass = await api.cr('GatewayClass', 'edge', {
      finalizers: [`gateway-exists-finalizer.${api.group}`],
    });
    for (const name of ['edge', 'other'])
      await s.make(`${api.group}/v1`, 'Gateway', name, {}, { spec: { gatewayClassName: name } });
    await s.delete(gatewayClass);
    await expect.poll(() => answers.stuckOn(gatewayClass)).toEqual(['in-use Gateway/edge']);
  },
};

for (const title of Object.keys(CASES))
  test(title, ({ cluster, engine }) =>
    reportCase(CASES, async () => {
      const watcher = await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 1000 });
      return diagnosing(cluster, watcher, 'chain');
    }),
  );

test('forecasts and deadlocks follow what a tool manages', async ({ cluster, engine }) => {
  const s = await cluster.namespace('managed', 'argoproj.io');
  const flux = s.inGroup('kustomize.toolkit.fluxcd.io');
  await Promise.all([s.crd('Application'), flux.crd('Kustomization')]);
  const home = await cluster.namespace('managed-tools');
  await home.running('argocd-application-controller', ['applications.argoproj.io']);
  const kustomize = await home.running('kustomize-controller', [`kustomizations.${flux.group}`]);
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 1000 }));
  const later = (target: KubeObject) => async () => {
    const { afterwards, onceCleared } = (await operator.plan(deletion(target))).forecast;
    return [afterwards, onceCleared].map((stage) => named(stage?.gone ?? []));
  };
  const tracked = (application: string, kind: string, name: string, more = {}) => ({
    annotations: { 'argocd.argoproj.io/tracking-id': `${application}:/${kind}:managed/${name}`, ...more },
  });

  const shop = await s.cr('Application', 'shop', { finalizers: [ARGO] });
  const settings = await s.configMap('settings', tracked('shop', 'ConfigMap', 'settings'));
  await s.secret('child', { ...ownedBy(settings), ...tracked('shop', 'ConfigMap', 'settings') });
  await s.secret('copy', tracked('shop', 'Secret', 'original'));
  await s.secret(
    'kept',
    tracked('shop', 'Secret', 'kept', { 'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false' }),
  );
  await s.boundClaim('data', 'managed', 'Delete');
  await s.setStatus(shop, {
    resources: [{ version: 'v1', kind: 'PersistentVolumeClaim', namespace: 'managed', name: 'data' }],
  });
  const all = [
    'Application/shop',
    'ConfigMap/settings',
    'PersistentVolume/managed',
    'PersistentVolumeClaim/data',
    'Secret/child',
  ];
  await expect.poll(later(shop)).toEqual([all, []]);
  expect((await operator.plan(deletion(shop))).warnings.join()).toContain('data (1Gi)');
  await s.patch(shop, { spec: { destination: { server: 'https://elsewhere.invalid' } } });
  await expect.poll(later(shop)).toEqual([['Application/shop'], []]);

  const apps = await s.make(
    `${flux.group}/v1`,
    'Kustomization',
    'apps',
    { finalizers: ['finalizers.fluxcd.io'] },
    { spec: { prune: false } },
  );
  const labels = { [`${flux.group}/name`]: 'apps', [`${flux.group}/namespace`]: 'managed' };
  await s.configMap('applied', { labels });
  await s.configMap('spared', { labels, annotations: { [`${flux.group}/prune`]: 'disabled' } });
  await s.configMap('namesake', { labels: { ...labels, [`${flux.group}/namespace`]: 'other' } });
  await expect.poll(later(apps)).toEqual([['Kustomization/apps'], []]);
  await s.patch(apps, { spec: { prune: true } });
  await expect.poll(later(apps)).toEqual([['ConfigMap/applied', 'Kustomization/apps'], []]);
  await home.patch(kustomize, { spec: { replicas: 0 } });
  await expect.poll(later(apps)).toEqual([[], ['ConfigMap/applied']]);

  const own = await cluster.namespace('managed-own', s.group);
  const namespace = await own.patch('namespace/managed-own', {
    metadata: tracked('root', 'Namespace', 'managed-own'),
  });
  const root = await own.cr('Application', 'root', { finalizers: [ARGO] });
  await own.delete(namespace);
  const causes = () => operator.engine.diagnosis.detail(root.metadata.uid)?.deletion?.causes;
  await expect.poll(causes).toMatchObject([{ reason: 'deadlock', fixes: [{ action: removal(root, ARGO) }] }]);
  expect(await operator.perform(removal(root, ARGO))).toMatchObject([{ outcome: 'done' }]);
});
