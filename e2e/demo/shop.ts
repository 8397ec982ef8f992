import type { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER, hasCondition, type KubeObject, type Metadata, ownedBy } from '../cluster/objects';
import { CONTAINERS, type Stage } from '../cluster/stage';
import type { Seen } from '../scenarios/scenario';
import { until } from '../support/until';
import { helmMarks, helmRecord, rollOut, runPods } from './everyday';

const RELEASE = 'shop';

async function helmRelease(s: Stage, monitoring: Stage) {
  const metadata = helmMarks(RELEASE, s.namespace);
  const options = { metadata, manager: 'helm' };
  await helmRecord(s, RELEASE, 5);
  const [credentials] = await Promise.all([
    s.secret('worker-creds', metadata, 'helm'),
    ...['web-config', 'worker-config', 'feature-flags'].map((name) => s.configMap(name, metadata, 'helm')),
    monitoring.configMap('shop-dashboard', metadata, 'helm'),
    s.make(
      'v1',
      'Service',
      'storefront',
      metadata,
      { spec: { selector: { app: 'storefront' }, ports: [{ port: 80 }] } },
      'helm',
    ),
  ]);
  const reading = (name: string) => [{ ...CONTAINERS[0], envFrom: [{ configMapRef: { name } }] }];
  const volumes = [{ name: 'credentials', secret: { secretName: 'worker-creds' } }];
  const [, worker] = await Promise.all([
    s.workload('Deployment', 'storefront', 3, { ...options, podSpec: { containers: reading('web-config') } }),
    s.workload('Deployment', 'worker', 3, {
      ...options,
      podSpec: { containers: reading('worker-config'), volumes },
    }),
  ]);
  for (const version of ['v2', 'v3', 'v4', 'v5']) await rollOut(s, 'storefront', version);
  await runPods(s, 'worker');
  const crashing = await s.reportPod((await s.podsOf('worker'))[0]!, 'crashloop');
  return { credentials, worker, crashing };
}

async function argoApplication(s: Stage, argo: Stage) {
  await Promise.all([s.crd('Cache'), argo.crd('Application')]);
  const spec = { destination: { name: 'in-cluster', namespace: s.namespace } };
  const application = await argo.make(`${argo.group}/v1`, 'Application', 'carts', {}, { spec });
  await argo.setStatus(application, { health: { status: 'Healthy' } }, 'argocd-application-controller');
  await s.operator('cache-operator', 'caches', 'ready');

  const annotations = { 'argocd.argoproj.io/tracking-id': `carts:${s.group}/Cache:shop/carts` };
  const shop = s.cluster.in('shop', s.group);
  const cache = await shop.cr('Cache', 'carts', { annotations }, 'argocd-controller');
  await shop.addFinalizer(cache, `${s.group}/flush`, 'cache-operator');
  const { claim } = await shop.boundClaim('carts-data', 'shop-carts-data');
  await shop.patch(claim, { metadata: ownedBy(cache) }, { manager: 'cache-operator' });
  await shop.workload('StatefulSet', 'carts', 1, {
    metadata: ownedBy(cache, CONTROLLER),
    podSpec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'carts-data' } }] },
    manager: 'cache-operator',
  });
  await runPods(shop, 'carts');
  await shop.setStatus(cache, { conditions: [{ type: 'Ready', status: 'True' }] }, 'cache-operator');
  return { application, cache };
}

async function finishedRun(s: Stage, name: string, metadata: Metadata): Promise<void> {
  const job = await s.job(name, {}, metadata);
  const pod: KubeObject = await until(
    `the Pod of ${name}`,
    async () => (await s.list('pods', `job-name=${name}`))[0],
  );
  await s.setStatus(pod, { phase: 'Succeeded' }, 'kubelet');
  await until(`${name} to finish`, async () => hasCondition(await s.get(job), 'Complete'));
}

async function nightlyReport(s: Stage): Promise<void> {
  const report = await s.cronJob('report');
  await Promise.all(
    [1, 2, 3].map((run) => finishedRun(s, `report-2961${run}440`, ownedBy(report, CONTROLLER))),
  );
}

/** Something for the history to show. The Secret is what its deleter did not expect to go. */
async function retiredService(s: Stage, seen: Seen): Promise<KubeObject> {
  const coupons = await s.workload('Deployment', 'coupons', 2);
  const key = await s.secret('coupons-signing-key', ownedBy(coupons));
  for (const object of [key, ...(await s.podsOf('coupons'))]) await seen(object);
  await s.delete(coupons);
  await until(
    'the Secret and the Pods to go',
    async () => (await s.isGone(key)) && (await s.podsOf('coupons')).length === 0,
  );
  return key;
}

/** An application worth browsing: a Helm release, an Argo CD Application and a CronJob. Only one Pod is in trouble. */
export async function stageShop(cluster: ControlPlane, seen: Seen) {
  const [s, dashboards, caches, argo] = await Promise.all([
    cluster.namespace('shop'),
    cluster.namespace('grafana'),
    cluster.namespace('cache-system', 'cache.example.com'),
    cluster.namespace('argocd', 'argoproj.io'),
  ]);
  const [release, application] = await Promise.all([
    helmRelease(s, dashboards),
    argoApplication(caches, argo),
    nightlyReport(s),
  ]);
  return { ...release, ...application, deletedKey: await retiredService(s, seen) };
}
