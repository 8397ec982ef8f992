import type { ControlPlane } from '../cluster/control-plane';
import type { KubeObject, Metadata } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { until } from '../support/until';

export async function runPods(s: Stage, workload: string): Promise<void> {
  await Promise.all((await s.podsOf(workload)).map((pod) => s.reportPod(pod, 'ready')));
}

export function helmMarks(release: string, namespace: string): Metadata {
  return {
    labels: { 'app.kubernetes.io/managed-by': 'Helm' },
    annotations: { 'meta.helm.sh/release-name': release, 'meta.helm.sh/release-namespace': namespace },
  };
}

/** The Secret in which Helm keeps a revision of a release. */
export function helmRecord(s: Stage, name: string, version = 1): Promise<KubeObject> {
  const labels = { owner: 'helm', name, status: 'deployed', version: String(version) };
  return s.secret(`sh.helm.release.v1.${name}.v${version}`, { labels }, 'Helm');
}

/** A Deployment with its Service and settings, as a Helm release leaves them. */
async function service(s: Stage, name: string, replicas: number): Promise<void> {
  const marks = helmMarks(s.namespace, s.namespace);
  const metadata = { ...marks, labels: { 'app.kubernetes.io/name': name, ...marks.labels } };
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
export async function rollOut(s: Stage, name: string, release = 'next'): Promise<void> {
  const template = { metadata: { labels: { release } } };
  await s.patch(
    `deployment/${name}`,
    { spec: { template, strategy: { type: 'Recreate', rollingUpdate: null } } },
    { manager: 'helm' },
  );
  const { spec } = await s.get(`deployment/${name}`);
  await until(
    `${name} to roll out`,
    async () => (await s.list('pods', `app=${name},release=${release}`)).length === spec?.replicas,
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
  await Promise.all([shop, payments, monitoring].map((s) => helmRecord(s, s.namespace)));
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
