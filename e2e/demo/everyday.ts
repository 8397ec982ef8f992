import type { ControlPlane } from '../cluster/control-plane';
import type { Stage } from '../cluster/stage';
import { until } from '../support/until';

async function runPods(s: Stage, workload: string): Promise<void> {
  await Promise.all((await s.podsOf(workload)).map((pod) => s.reportPod(pod, 'ready')));
}

/** A Deployment with its Service and settings, as a Helm release leaves them. */
async function service(s: Stage, name: string, replicas: number): Promise<void> {
  const metadata = {
    labels: { 'app.kubernetes.io/name': name, 'app.kubernetes.io/managed-by': 'Helm' },
    annotations: { 'meta.helm.sh/release-name': s.namespace, 'meta.helm.sh/release-namespace': s.namespace },
  };
  await s.configMap(`${name}-settings`, metadata, 'helm');
  await s.make(
    'v1',
    'Service',
    name,
    metadata,
    { spec: { selector: { app: name }, ports: [{ port: 80 }] } },
    'helm',
  );
  await s.workload('Deployment', name, replicas, { metadata, manager: 'helm' });
  await runPods(s, name);
}

/** Leaves an old ReplicaSet beside the current one. */
async function rollOut(s: Stage, name: string): Promise<void> {
  const template = { metadata: { labels: { release: 'next' } } };
  await s.patch(
    `deployment/${name}`,
    { spec: { template, strategy: { type: 'Recreate', rollingUpdate: null } } },
    { manager: 'helm' },
  );
  const { spec } = await s.get(`deployment/${name}`);
  await until(
    `${name} to roll out`,
    async () => (await s.list('pods', `app=${name},release=next`)).length === spec?.replicas,
  );
  await runPods(s, name);
}

async function database(s: Stage, name: string, replicas: number): Promise<void> {
  const request = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '20Gi' } } };
  const spec = {
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: request }],
    persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
  };
  await s.secret(`${name}-credentials`);
  await s.workload('StatefulSet', name, replicas, { spec });
  await runPods(s, name);
}

/** Healthy workloads, so that there is something to browse and to ask "what if" of. */
export async function stageEveryday(cluster: ControlPlane): Promise<void> {
  const [shop, payments, monitoring] = await Promise.all([
    cluster.namespace('storefront'),
    cluster.namespace('payments'),
    cluster.namespace('monitoring'),
  ]);
  await Promise.all([
    service(shop, 'web', 6).then(() => rollOut(shop, 'web')),
    service(shop, 'catalog', 3),
    service(shop, 'cart', 2),
    database(shop, 'sessions', 2),
    service(payments, 'gateway', 3),
    service(payments, 'fraud-check', 2),
    database(payments, 'ledger-db', 3),
    payments.cronJob('settlement'),
    service(monitoring, 'dashboards', 1),
    database(monitoring, 'metrics', 2),
  ]);
}
