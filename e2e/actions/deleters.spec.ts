import { startKubelets } from '../cluster/kubelets';
import { CONTROLLER, type KubeObject, ownedBy } from '../cluster/objects';
import { CONTAINERS, type Stage } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { reportCase } from '../support/side-by-side';
import { until } from '../support/until';
import { type Case, forecasting, foretells, named, warnsOf } from './foretell';
import { adoption, deletion, HOLD, Operator, removal } from './operator';

const nameOf = ({ kind, metadata }: KubeObject) => `${kind}/${metadata.name}`;

/** An object that a workload selects, and that another controller keeps from it. */
async function keptFrom(s: Stage, app: string) {
  const keeper = await s.configMap('keeper');
  return { metadata: { labels: { app }, ...ownedBy(keeper, CONTROLLER) }, keeper };
}

const CASES: Record<string, Case> = {
  'a CronJob whose history is full deletes the old Job that it is given': async (operator, s) => {
    const cronJob = await s.cronJob('backup');
    const [old, recent] = [
      await s.finishedJob('backup-1', 'Failed'),
      await s.finishedJob('backup-2', 'Failed'),
    ];
    await s.patch(recent, { metadata: ownedBy(cronJob, CONTROLLER) });
    const pods = await s.list('pods', 'job-name=backup-1');
    const gone = [old, ...pods].map(nameOf);
    const plan = await foretells(operator, s, adoption(old, cronJob, CONTROLLER), { gone });
    expect(plan).toMatchObject({
      confirmation: 'typed',
      warnings: [expect.stringContaining('keeps 1 failed Job')],
    });
  },

  'a token goes with its ServiceAccount': async (operator, s) => {
    const { account } = await s.accountWithToken('robot');
    await foretells(operator, s, deletion(account), { gone: ['Secret/robot-token', 'ServiceAccount/robot'] });
  },

  'a volume is reclaimed with its claim': async (operator, s) => {
    const { claim, volume } = await s.boundClaim('data', s.namespace, 'Delete');
    await warnsOf(operator, deletion(claim), `data (1Gi) on PersistentVolume ${s.namespace} is destroyed`);
    await foretells(operator, s, deletion(claim), { gone: [claim, volume].map(nameOf) });
  },

  'a full ReplicaSet deletes the Pod that it adopts': async (operator, s) => {
    await s.workload('ReplicaSet', 'web', 1);
    const [serving] = await s.podsOf('web');
    await s.bind(serving!, await s.node(s.namespace));
    await s.reportPod(serving!, 'ready');
    const { metadata, keeper } = await keptFrom(s, 'web');
    await s.collectorSees(await s.pod('stray', metadata));
    await foretells(operator, s, deletion(keeper, 'Orphan'), { gone: ['ConfigMap/keeper', 'Pod/stray'] });
  },

  'a StatefulSet deletes an adopted Pod that is beyond its replicas': async (operator, s) => {
    await s.workload('StatefulSet', 'db', 1);
    const { metadata, keeper } = await keptFrom(s, 'db');
    const stray = await s.pod('db-4', metadata);
    await s.collectorSees(stray);
    const expected = { gone: ['ConfigMap/keeper'], uncertain: ['Pod/db-4'] };
    const { warnings } = await foretells(operator, s, deletion(keeper, 'Orphan'), expected);
    expect(warnings).toEqual([expect.stringContaining('beyond its replicas')]);
    await expect.poll(() => s.isGone(stray)).toBe(true);
  },

  'a StatefulSet goes on scaling down once the Pod that it waited for has gone': async (operator, s) => {
    const set = await s.workload('StatefulSet', 'db', 1, { spec: { podManagementPolicy: 'OrderedReady' } });
    await s.patch(set, { spec: { replicas: 3 } });
    for (const name of ['db-0', 'db-1', 'db-2'])
      await s.reportPod(await until(name, () => s.find(`pod/${name}`)), 'ready');
    const last = await s.addFinalizer(await s.get('pod/db-2'), HOLD, 'kubectl-patch');
    await s.patch(set, { spec: { replicas: 1 } });
    await until('the last Pod to be held', () => s.isTerminating(last));
    await foretells(operator, s, removal(last), { gone: ['Pod/db-2'], uncertain: ['Pod/db-1'] });
    await expect.poll(() => s.isGone('pod/db-1')).toBe(true);
  },

  'a StatefulSet that updates on delete keeps its other Pods': async (operator, s) => {
    const set = await s.workload('StatefulSet', 'db', 2, { spec: { updateStrategy: { type: 'OnDelete' } } });
    await s.patch(set, { spec: { template: { spec: { hostname: 'new' } } } });
    await until('a second revision', async () => (await s.list('controllerrevisions')).length === 2);
    await foretells(operator, s, deletion(await s.get('pod/db-0')), { gone: ['Pod/db-0'] });
  },

  'a rollout that a quota held up goes on without it': async (operator, s) => {
    const deployment = await s.workload('Deployment', 'web', 1);
    const old = await s.reportPod((await s.podsOf('web'))[0]!, 'ready');
    const quota = await s.make('v1', 'ResourceQuota', 'one-pod', {}, { spec: { hard: { pods: '1' } } });
    await until(
      'the quota to count',
      async () => JSON.stringify((await s.get(quota)).status?.used) === '{"pods":"1"}',
    );
    await s.patch(deployment, { spec: { template: { spec: { hostname: 'new' } } } });
    await foretells(operator, s, deletion(quota), {
      gone: ['ResourceQuota/one-pod'],
      uncertain: [nameOf(old)],
    });
  },

  'a Deployment prunes an adopted ReplicaSet from its history': async (operator, s) => {
    await s.workload('Deployment', 'web', 0, { spec: { revisionHistoryLimit: 0 } });
    const [current] = await until('a ReplicaSet', () =>
      s.list('replicasets').then((all) => all.length > 0 && all),
    );
    const { metadata, keeper } = await keptFrom(s, 'web');
    const template = {
      metadata: { labels: metadata.labels },
      spec: { containers: CONTAINERS, hostname: 'old' },
    };
    const spec = { replicas: 0, selector: { matchLabels: metadata.labels }, template };
    const old = await s.make('apps/v1', 'ReplicaSet', 'web-old', metadata, { spec });
    await s.collectorSees(old);
    const expected = { gone: ['ConfigMap/keeper'], uncertain: [old, current!].map(nameOf) };
    await foretells(operator, s, deletion(keeper, 'Orphan'), expected);
    await expect.poll(() => s.isGone(old)).toBe(true);
  },

  'a Job with no retry left fails when it loses a Pod, and then expires': async (operator, s) => {
    const job = await s.job('once', { parallelism: 2, backoffLimit: 0, ttlSecondsAfterFinished: 0 });
    const [first, second] = await until('two Pods', () =>
      s.list('pods').then((all) => all.length === 2 && all),
    );
    await foretells(operator, s, deletion(first!), {
      gone: [nameOf(first!)],
      uncertain: [job, second!].map(nameOf),
    });
    await expect.poll(() => s.isGone(job)).toBe(true);
  },

  'a Job that waited for its last Pod fails once that has gone, and then expires': async (operator, s) => {
    const job = await s.job('train', { backoffLimit: 0, ttlSecondsAfterFinished: 0 });
    const node = await s.node(s.namespace, 'Unknown');
    const pod = await until('its Pod', async () => (await s.list('pods'))[0]);
    await s.bind(pod, node);
    await s.delete(pod);
    await until('the Job to be failing', async () =>
      JSON.stringify((await s.get(job)).status).includes('FailureTarget'),
    );
    await foretells(operator, s, deletion(node), { gone: [node, pod].map(nameOf), uncertain: ['Job/train'] });
    await expect.poll(() => s.isGone(job)).toBe(true);
  },

  'a Job that is terminating can still fail, and delete its other Pods': async (operator, s) => {
    const job = await s.job('held', { parallelism: 2, backoffLimit: 0 });
    const [first, second] = await until('two Pods', () =>
      s.list('pods').then((all) => all.length === 2 && all),
    );
    // Otherwise it takes its finalizer off the Pods, and no longer counts them.
    await s.deadWebhook('', 'pods', 'UPDATE');
    await s.delete(await s.addFinalizer(job, HOLD, 'kubectl-patch'), 'Background');
    await expect
      .poll(async () => named((await operator.plan(deletion(first!))).forecast.uncertain))
      .toEqual([nameOf(second!)]);
    await s.delete(first!);
    await expect.poll(async () => (await s.get(second!)).metadata.deletionTimestamp).toBeDefined();
  },

  'an overdue Pod goes with the webhook that refuses its kubelet': async (operator, s) => {
    const node = await s.node(`${s.namespace}-node`, 'Unknown');
    const pod = await s.pod(
      'stopped',
      {},
      { nodeName: node.metadata.name, terminationGracePeriodSeconds: 1 },
    );
    await s.delete(pod);
    const webhook = await s.deadWebhook('', 'pods', 'UPDATE', 'DELETE');
    await until('the webhook to refuse', () => s.webhookRefuses(pod));
    await s.setStatus(node, { conditions: [{ type: 'Ready', status: 'True' }] });
    await expect
      .poll(() =>
        operator.engine.diagnosis.detail(pod.metadata.uid)?.deletion?.causes.map(({ reason }) => reason),
      )
      .toEqual(['admission-webhook']);
    await foretells(operator, s, deletion(webhook), { gone: [pod, webhook].map(nameOf) });
  },

  "a Service's Endpoints, slices and address go with it": async (operator, s) => {
    const service = await s.make(
      'v1',
      'Service',
      'web',
      {},
      { spec: { selector: { app: 'web' }, ports: [{ port: 80 }] } },
    );
    const slice = await until('a slice', async () => (await s.list('endpointslices'))[0]);
    const gone = [
      'Service/web',
      'Endpoints/web',
      nameOf(slice),
      `IPAddress/${String(service.spec!.clusterIP)}`,
    ];
    await foretells(operator, s, deletion(service), { gone });
  },

  'the Pods of a Node go with it': async (operator, s) => {
    const node = await s.node(s.namespace, 'Unknown');
    const machine = await s.make('node.k8s.io/v1', 'RuntimeClass', s.namespace, {}, { handler: 'none' });
    await s.collectorSees(await s.patch(node, { metadata: ownedBy(machine) }));
    const pod = await s.pod('guest', {}, { nodeName: s.namespace });
    await foretells(operator, s, deletion(machine), { gone: [machine, node, pod].map(nameOf) });
  },
};

let stopKubelets: (() => Promise<void>) | undefined;
test.afterEach(() => stopKubelets?.());

for (const title of Object.keys(CASES))
  test(title, ({ startCluster, engine }) =>
    reportCase(CASES, async () => {
      const cluster = await startCluster();
      const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));
      stopKubelets = startKubelets(cluster);
      return forecasting(operator, cluster, 'deleters');
    }),
  );
