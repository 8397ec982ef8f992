import { RBAC, reconciling } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { until } from '../support/until';
import { answersOf } from './cases';
import { runController } from './little-controller';

test('a real controller is alive, down when stopped, and dead when uninstalled', async ({
  cluster,
  engine,
}) => {
  const watcher = await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 2000 });
  const answers = answersOf(watcher);
  const s = await cluster.namespace('lifecycle', 'rowan.test');
  const name = 'rowan-operator';
  await s.crd('Widget');
  const account = await s.make('v1', 'ServiceAccount', name);
  await s.grant('Role', name, { kind: 'ServiceAccount', name }, [reconciling(s.group, 'widgets')]);
  const deployment = await s.workload('Deployment', name, 1, { podSpec: { serviceAccountName: name } });
  const pod = await s.reportPod((await s.podsOf(name))[0]!, 'ready');
  const controller = await runController(s, name, pod.metadata.name);

  const [quick, slow] = [
    await s.cr('Widget', 'quick'),
    await s.cr('Widget', 'slow', { labels: { busy: 'yes' } }),
  ];
  for (const widget of [quick, slow]) {
    await expect.poll(() => answers.verdicts(widget)).toEqual(['alive running']);
    await s.delete(widget);
  }
  await until('the controller to finish one Widget', () => s.isGone(quick));
  await expect.poll(() => answers.stuckOn(slow)).toEqual(['finalizer Widget/slow']);
  const findingId = answers.detail(slow)!.findings[0]!.id;
  const verdicts = ['alive'];
  watcher.subscribe(() => {
    const { verdict } = answers.detail(slow)!.finalizers[0]!;
    if (verdict !== 'unknown' && verdict !== verdicts.at(-1)) verdicts.push(verdict);
  });

  await controller.stop();
  await s.patch(deployment, { spec: { replicas: 0 } });
  await expect.poll(() => answers.verdicts(slow)).toEqual(['down not-running']);
  await expect.poll(() => verdicts).toEqual(['alive', 'down']);

  // As `helm uninstall` does it: only the Lease is left.
  for (const target of [deployment, account, `roles.${RBAC}/${name}`, `rolebindings.${RBAC}/${name}`])
    await s.delete(target);
  await expect.poll(() => verdicts).toEqual(['alive', 'down', 'dead']);
  await expect.poll(() => answers.verdicts(slow)).toEqual(['dead uninstalled']);
  expect(answers.detail(slow)!.findings.map(({ id }) => id)).toEqual([findingId]);
});

test('nothing is dead by its absence while RBAC, Leases or workloads are unreadable', async ({
  cluster,
  engine,
}) => {
  const s = await cluster.namespace('blind', 'sorrel.test');
  await s.lease('sorrel-operator-leader', 'sorrel-operator-5f7b9c6d4-m2x8q_7e3a', 86_400);
  const held = await s.configMap('held', { finalizers: ['sorrel.test/cleanup'] }, 'sorrel-operator');
  const judged = async (options: object) => {
    const watcher = await engine({ kubeconfig: cluster.kubeconfig, stuckAfter: 1000, ...options });
    watcher.diagnosis.detail(held.metadata.uid);
    await watcher.settled();
    const verdicts = answersOf(watcher).verdicts(held);
    watcher.stop();
    return verdicts;
  };
  expect(await judged({})).toEqual(['dead uninstalled']);
  expect(await judged({ namespaces: [s.namespace] })).toEqual(['unknown incomplete']);

  const groups = ['', 'apps', 'batch', RBAC, 'coordination.k8s.io'];
  const reading = (unreadable: string) => [
    { apiGroups: groups.filter((group) => group !== unreadable), resources: ['*'], verbs: ['list', 'watch'] },
  ];
  await s.grant('ClusterRole', 'blind-viewer', { kind: 'User', name: 'viewer' }, []);
  const kubeconfig = cluster.writeKubeconfig({ user: 'viewer' });
  for (const unreadable of [RBAC, 'coordination.k8s.io', 'apps']) {
    await s.patch('clusterrole/blind-viewer', { rules: reading(unreadable) });
    await expect.poll(() => judged({ kubeconfig }), `without ${unreadable}`).toEqual(['unknown incomplete']);
  }
  await s.delete('clusterrolebinding/blind-viewer');
});
