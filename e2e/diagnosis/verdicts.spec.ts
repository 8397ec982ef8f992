import { RBAC, reconciling, type Stage } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { reportCase } from '../support/side-by-side';
import { type Case, diagnosing } from './cases';

const LONG_AGO = 86_400;
const STUCK_AFTER = 1000;
const SETTLED = 4000;

/** A Widget that is not being deleted, with a finalizer that `manager` added. */
async function widget(s: Stage, manager: string) {
  await s.crd('Widget');
  return s.addFinalizer(await s.cr('Widget', 'one'), `${s.group}/cleanup`, manager);
}

function bind(s: Stage, name: string, kind: 'ServiceAccount' | 'User' | 'Group' = 'ServiceAccount') {
  return s.grant('ClusterRole', `${s.namespace}-${name}`, { kind, name }, [reconciling(s.group, 'widgets')]);
}

/** Stages a Widget's surroundings, and gives the verdict that must hold once every waiting period is over. */
function verdict(expected: string, manager: string, stage: (s: Stage) => Promise<unknown>): Case {
  return async (s, answers) => {
    await stage(s);
    const held = await widget(s, manager);
    await answers.outlast(SETTLED);
    await expect.poll(() => answers.verdicts(held)).toEqual([expected]);
    expect(answers.findings(held)).toEqual(expected.startsWith('dead') ? ['dead-finalizer'] : []);
  };
}

const CASES: Record<string, Case> = {
  'finding nothing is no trace': verdict('unknown no-trace', 'aster-operator', async () => {}),
  'a generic manager is found through RBAC': verdict('alive running', 'manager', (s) =>
    s.operator('birch', 'widgets', 'ready'),
  ),
  'a crash-looping controller is down': verdict('down not-running', 'manager', (s) =>
    s.operator('cedar', 'widgets', 'crashloop'),
  ),
  'a binding to a ServiceAccount that is gone is a trace': verdict('dead uninstalled', 'manager', (s) =>
    bind(s, 'dahlia'),
  ),
  'a bare Pod runs as the ServiceAccount': verdict('alive running', 'manager', async (s) => {
    await s.make('v1', 'ServiceAccount', 'fern');
    await bind(s, 'fern');
    await s.reportPod(await s.pod('scratch', {}, { serviceAccountName: 'fern' }), 'ready');
  }),
  "kubebuilder's Lease under the parent domain is a trace": verdict('dead uninstalled', 'manager', (s) =>
    s.lease(`4c28796a.${s.namespace}.test`, 'gorse-controller-manager-5f7b9c6d4-m2x8q_7e3a', LONG_AGO),
  ),
  'a controller that is also bound as a Group may run elsewhere': verdict(
    'unknown may-run-elsewhere',
    'kale-operator',
    async (s) => {
      await bind(s, 'kale-operator');
      await bind(s, 'platform-controllers', 'Group');
    },
  ),
  'a renamed controller outlives the traces of its old name': verdict(
    'alive running',
    'larch-operator',
    async (s) => {
      await s.lease('larch-operator-leader', 'larch-operator-5f7b9c6d4-m2x8q_7e3a', LONG_AGO);
      await s.operator('successor', 'widgets', 'ready');
    },
  ),

  'scaling up turns down into alive': async (s, answers) => {
    const deployment = await s.operator('oak-operator', 'widgets', 'scaled-to-zero');
    const held = await widget(s, 'oak-operator');
    await expect.poll(() => answers.verdicts(held)).toEqual(['down not-running']);
    await s.patch(deployment, { spec: { replicas: 1 } });
    await expect.poll(() => s.podsOf('oak-operator')).toHaveLength(1);
    await s.reportPod((await s.podsOf('oak-operator'))[0]!, 'ready');
    await expect.poll(() => answers.verdicts(held)).toEqual(['alive running']);
    expect(answers.detail(held)?.finalizers[0]?.controller?.object.uid).toBe(deployment.metadata.uid);
  },

  "a person's removal is not the controller acting": async (s, answers) => {
    await bind(s, 'pine-operator');
    const held = await widget(s, 'pine-operator');
    const other = await s.addFinalizer(await s.cr('Widget', 'two'), `${s.group}/cleanup`, 'pine-operator');
    await answers.seen(other);
    await s.delete(other);
    await expect.poll(() => answers.verdicts(held)).toEqual(['dead uninstalled']);
    await s.removeFinalizer(other, `${s.group}/cleanup`, 'kubectl-patch');
    await expect.poll(() => answers.detail(other)).toBeUndefined();
    expect(answers.verdicts(held)).toEqual(['dead uninstalled']);
  },

  'who was seen removing it outranks who added it': async (s, answers) => {
    await bind(s, 'rowan-injector');
    const remover = await s.running('sorrel-agent', [`widgets.${s.group}`]);
    const held = await widget(s, 'rowan-injector');
    const other = await s.addFinalizer(await s.cr('Widget', 'two'), `${s.group}/cleanup`, 'rowan-injector');
    await answers.seen(other);
    await s.delete(other);
    await s.reportProgress(other, { phase: 'Cleaned' }, 'sorrel-agent');
    await s.removeFinalizer(other, `${s.group}/cleanup`, 'sorrel-agent');
    await expect.poll(() => answers.verdicts(held)).toEqual(['alive running']);
    expect(answers.detail(held)?.finalizers[0]?.controller?.object.uid).toBe(remover.metadata.uid);
  },

  'a controller whose own Pod has let the Lease lapse is down': verdict(
    'down not-leading',
    'ulex-operator',
    async (s) => {
      await s.running('ulex-operator', [`widgets.${s.group}`]);
      await s.lease('ulex-operator-leader', `${(await s.podsOf('ulex-operator'))[0]!.metadata.name}_1`, 600);
    },
  ),

  'a role that names one object holds for that object alone': async (s, answers) => {
    await s.running('willow-operator', []);
    const rule = { ...reconciling(s.group, 'widgets'), resourceNames: ['one'] };
    await s.grant('Role', 'one', { kind: 'ServiceAccount', name: 'willow-operator' }, [rule]);
    const held = await widget(s, 'willow-operator');
    const other = await s.addFinalizer(await s.cr('Widget', 'two'), `${s.group}/cleanup`, 'willow-operator');
    await expect
      .poll(() => [held, other].flatMap(answers.verdicts))
      .toEqual(['alive running', 'down no-rights']);
  },

  'an aggregated role counts': verdict('alive running', 'yarrow-operator', async (s) => {
    await s.running('yarrow-operator', []);
    const [labels, name] = [{ [`${s.group}/aggregate`]: 'true' }, s.namespace];
    await s.grant('ClusterRole', name, { kind: 'ServiceAccount', name: 'yarrow-operator' }, []);
    await s.patch(`clusterrole/${name}`, {
      aggregationRule: { clusterRoleSelectors: [{ matchLabels: labels }] },
    });
    await s.make(
      `${RBAC}/v1`,
      'ClusterRole',
      `${name}-part`,
      { labels },
      { rules: [reconciling(s.group, 'widgets')] },
    );
  }),

  'a controller that an upgrade renames is followed': async (s, answers) => {
    const old = await s.operator('zinnia', 'widgets', 'ready');
    const held = await widget(s, 'manager');
    await answers.outlast(SETTLED);
    const renamed = await s.operator('azalea', 'widgets', 'ready');
    for (const part of [old, `clusterrolebinding/${s.namespace}-zinnia`]) await s.delete(part);
    await answers.outlast(SETTLED);
    expect(answers.verdicts(held)).toEqual(['alive running']);
    expect(answers.detail(held)?.finalizers[0]?.controller?.object.uid).toBe(renamed.metadata.uid);
  },

  'Pods that outlive their Deployment are still the controller': async (s, answers) => {
    const deployment = await s.operator('bramble', 'widgets', 'ready');
    const held = await widget(s, 'manager');
    await answers.outlast(SETTLED);
    await s.delete(deployment, 'Orphan');
    await expect.poll(() => s.isGone(deployment)).toBe(true);
    await answers.outlast(SETTLED);
    expect(answers.verdicts(held)).toEqual(['alive running']);
  },

  "a CSI attacher's finalizer follows its driver": async (s, answers) => {
    const driver = await s.make('storage.k8s.io/v1', 'CSIDriver', 'disk.quince.test', {}, { spec: {} });
    const spec = { attacher: 'disk.quince.test', nodeName: 'n', source: { persistentVolumeName: 'quince' } };
    const finalizers = ['external-attacher/disk-quince-test'];
    const attachment = await s.make(
      'storage.k8s.io/v1',
      'VolumeAttachment',
      'quince',
      { finalizers },
      { spec },
    );
    await expect.poll(() => answers.verdicts(attachment)).toEqual(['unknown no-trace']);
    await s.delete(driver);
    await expect.poll(() => answers.verdicts(attachment)).toEqual(['dead target-gone']);
    await s.lease('external-attacher-leader-disk-quince-test', 'attacher_1', 0, LONG_AGO);
    await expect.poll(() => answers.verdicts(attachment)).toEqual(['alive running']);
  },
};

for (const title of Object.keys(CASES))
  test(title, ({ cluster, engine }) =>
    reportCase(CASES, async () => {
      const watcher = await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: STUCK_AFTER });
      return diagnosing(cluster, watcher, 'verdict');
    }),
  );
