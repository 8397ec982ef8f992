import { startKubelets } from '../cluster/kubelets';
import { CONTROLLER, type KubeObject, ownedBy } from '../cluster/objects';
import { CONTAINERS, type Stage } from '../cluster/stage';
import { expect, test } from '../fixtures';
import { until } from '../support/until';
import { foretells, playAll, warnsOf } from './foretell';
import { adoption, deletion, Operator } from './operator';

const nameOf = ({ kind, metadata }: KubeObject) => `${kind}/${metadata.name}`;

/** An object that a workload selects, and that another controller keeps from it. */
async function keptFrom(s: Stage, app: string) {
  const keeper = await s.configMap('keeper');
  return { metadata: { labels: { app }, ...ownedBy(keeper, CONTROLLER) }, keeper };
}

async function fullJobHistory(operator: Operator, s: Stage) {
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
}

async function tokenSecret(operator: Operator, s: Stage) {
  const { account } = await s.accountWithToken('robot');
  await foretells(operator, s, deletion(account), { gone: ['Secret/robot-token', 'ServiceAccount/robot'] });
}

async function reclaimedVolume(operator: Operator, s: Stage) {
  const { claim, volume } = await s.boundClaim('data', s.namespace, 'Delete');
  await warnsOf(operator, deletion(claim), `data (1Gi) on PersistentVolume ${s.namespace} is destroyed`);
  await foretells(operator, s, deletion(claim), { gone: [claim, volume].map(nameOf) });
}

async function surplusPod(operator: Operator, s: Stage) {
  await s.workload('ReplicaSet', 'web', 1);
  const [serving] = await s.podsOf('web');
  await s.bind(serving!, await s.node(s.namespace));
  await s.reportPod(serving!, 'ready');
  const { metadata, keeper } = await keptFrom(s, 'web');
  await s.collectorSees(await s.pod('stray', metadata));
  await foretells(operator, s, deletion(keeper, 'Orphan'), { gone: ['ConfigMap/keeper', 'Pod/stray'] });
}

async function condemnedPod(operator: Operator, s: Stage) {
  await s.workload('StatefulSet', 'db', 1);
  const { metadata, keeper } = await keptFrom(s, 'db');
  const stray = await s.pod('db-4', metadata);
  await s.collectorSees(stray);
  const expected = { gone: ['ConfigMap/keeper'], uncertain: ['Pod/db-4'] };
  const { warnings } = await foretells(operator, s, deletion(keeper, 'Orphan'), expected);
  expect(warnings).toEqual([expect.stringContaining('beyond its replicas')]);
  await expect.poll(() => s.isGone(stray)).toBe(true);
}

async function oldRevision(operator: Operator, s: Stage) {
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
}

async function jobThatFailsAndExpires(operator: Operator, s: Stage) {
  const job = await s.job('once', { parallelism: 2, backoffLimit: 0, ttlSecondsAfterFinished: 0 });
  const [first, second] = await until('two Pods', () =>
    s.list('pods').then((all) => all.length === 2 && all),
  );
  await foretells(operator, s, deletion(first!), {
    gone: [nameOf(first!)],
    uncertain: [job, second!].map(nameOf),
  });
  await expect.poll(() => s.isGone(job)).toBe(true);
}

async function serviceParts(operator: Operator, s: Stage) {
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
}

async function podsOfNode(operator: Operator, s: Stage) {
  const node = await s.node(s.namespace, 'Unknown');
  const machine = await s.make('node.k8s.io/v1', 'RuntimeClass', s.namespace, {}, { handler: 'none' });
  await s.collectorSees(await s.patch(node, { metadata: ownedBy(machine) }));
  const pod = await s.pod('guest', {}, { nodeName: s.namespace });
  await foretells(operator, s, deletion(machine), { gone: [machine, node, pod].map(nameOf) });
}

test('what controllers delete without an owner reference is forecast', async ({ startCluster, engine }) => {
  const cluster = await startCluster();
  const operator = new Operator(await engine({ kubeconfig: cluster.kubeconfig }));
  const stopKubelets = startKubelets(cluster);
  await playAll(operator, cluster, 'deleters', [
    fullJobHistory,
    tokenSecret,
    reclaimedVolume,
    surplusPod,
    condemnedPod,
    oldRevision,
    jobThatFailsAndExpires,
    serviceParts,
    podsOfNode,
  ]).finally(stopKubelets);
});
