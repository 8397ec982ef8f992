import { CONTROLLER, NO_SUCH_UID, ownedBy } from '../cluster/objects';
import { reconciling, type Stage } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { unresolvableOwners } from '../scenarios/17-unresolvable-owners';
import { reportCase } from '../support/side-by-side';
import { until } from '../support/until';
import { type Case, forecasting, foretells, named, warnsOf } from './foretell';
import { adoption, deletion, Operator, release } from './operator';

/** A running operator, and one object that carries its finalizer. */
async function install(operator: Operator, s: Stage, home = s) {
  await s.crd('Queue');
  const deployment = await s.operator('queue-operator', 'queues', 'ready');
  const finalizer = `${s.group}/cleanup`;
  const queue = await home.addFinalizer(await home.cr('Queue', 'jobs'), finalizer, 'queue-operator');
  await expect
    .poll(async () => (await operator.plan(deletion(queue))).forecast.hangs)
    .toMatchObject([{ verdict: 'alive', clears: true }]);
  return { deployment, queue, finalizer };
}

const CASES: Record<string, Case> = {
  'data that goes once a live controller has finished is warned of': async (operator, s) => {
    const { queue } = await install(operator, s);
    await s.patch((await s.boundClaim('data', s.namespace, 'Delete')).claim, { metadata: ownedBy(queue) });
    await warnsOf(
      operator,
      deletion(queue),
      'is destroyed once the controllers that are alive have finished',
    );
  },

  'an operator that goes with its namespace clears nothing in it': async (operator, s) => {
    const { finalizer } = await install(operator, s);
    const namespace = await s.get(`namespace/${s.namespace}`);
    const contents = (await s.api.everything()).filter(
      ({ kind, metadata }) => metadata.namespace === s.namespace && kind !== 'Queue',
    );
    const { forecast } = await foretells(operator, s, deletion(namespace), {
      gone: contents.map(({ kind, metadata }) => `${kind}/${metadata.name}`),
      stuck: [`Namespace/${s.namespace}`, 'Queue/jobs'],
    });
    expect(forecast.hangs).toMatchObject([{ finalizer, clears: false }]);
    expect(forecast.afterwards).toBeUndefined();
  },

  'deleting any part of an operator that is still needed is warned of': async (operator, s) => {
    const elsewhere = await s.cluster.namespace(`${s.namespace}-tenant`, s.group);
    const { deployment, finalizer } = await install(operator, s, elsewhere);
    const rights = `${s.namespace}-queue-operator`;
    const parts = [
      `namespace/${s.namespace}`,
      'serviceaccount/queue-operator',
      `clusterrole/${rights}`,
      `clusterrolebinding/${rights}`,
    ];
    for (const part of [deployment, ...parts])
      await warnsOf(
        operator,
        deletion(await s.get(part)),
        `nothing will remove ${finalizer} from Queue jobs`,
      );
    const [pod] = await s.podsOf('queue-operator');
    expect((await operator.plan(deletion(pod!))).warnings).toEqual([expect.stringContaining('make another')]);
    await s.grant('ClusterRole', `${rights}-too`, { kind: 'ServiceAccount', name: 'queue-operator' }, [
      reconciling(s.group, 'queues'),
    ]);
    const spare = deletion(await s.get(`clusterrolebinding/${rights}`));
    await expect.poll(async () => (await operator.plan(spare)).warnings).toEqual([]);
  },

  'deleting the backend of a webhook is warned of': async (operator, s) => {
    const deployment = await s.workload('Deployment', 'gate', 1);
    const spec = { selector: { app: 'gate' }, ports: [{ port: 443 }] };
    await s.make('v1', 'Service', 'uninstalled-webhook', {}, { spec });
    const webhook = await s.deadWebhook('', 'secrets', 'UPDATE');
    await warnsOf(
      operator,
      deletion(deployment),
      `the backend of ValidatingWebhookConfiguration ${s.namespace}`,
    );
    await s.delete(webhook);
  },

  'what a custom controller does with an object that it is given is not foretold': async (operator, s) => {
    await s.crd('Fleet');
    const action = adoption(await s.configMap('settings'), await s.cr('Fleet', 'main'), CONTROLLER);
    const { forecast, confirmation } = await operator.plan(action);
    expect(forecast.unseen.map(({ summary }) => summary)).toContainEqual(
      expect.stringContaining('cannot be foretold'),
    );
    expect(confirmation).toBe('click');
  },
};

for (const title of Object.keys(CASES))
  test(title, ({ cluster, engine }) =>
    reportCase(CASES, async () => {
      const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));
      return forecasting(operator, cluster, 'controllers');
    }),
  );

test("the collector's back-off on one object is not taken for a stall", async ({ startCluster, engine }) => {
  const cluster = await startCluster();
  const s = await cluster.namespace(unresolvableOwners.namespace, unresolvableOwners.group);
  await unresolvableOwners.stage(s);
  const parent = await s.configMap('parent');
  await s.collectorSees(await s.configMap('child', ownedBy(parent)));
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));
  const shielded = await s.get('configmap/shielded');
  // Seen from outside, a back-off is a pause, and this one is sure to last.
  await cluster.stopControllerManager();
  await operator.perform(release(shielded, shielded.metadata.ownerReferences![0]!.uid));
  const absent = { apiVersion: 'v1', kind: 'Secret', name: 'absent', uid: NO_SUCH_UID };
  await s.configMap('overlooked', { ownerReferences: [absent] });
  const { affected } = await until('a later object to be overdue', () =>
    operator.engine.diagnosis.findings().find(({ finding }) => finding.type === 'collector-stalled'),
  );
  expect(named([...affected])).toEqual(['ConfigMap/overlooked']);

  const { forecast } = await operator.plan(deletion(parent));
  expect([named(forecast.gone), forecast.unseen]).toEqual([['ConfigMap/child', 'ConfigMap/parent'], []]);
});
