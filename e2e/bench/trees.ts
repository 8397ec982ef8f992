// The benchmark's load. One tree is 20 objects: App → 2 Revisions → 10 Pods; App → 4 ConfigMaps;
// App → Certificate → 2 Secrets. The owners are custom resources that no controller acts on.
import { hash } from 'node:crypto';
import { CONTROLLER, type Fields, type KubeObject, type Metadata, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';

export const GROUP = 'load.example.com';
export const CUSTOM_KINDS = ['App', 'Revision', 'Certificate'];
export const TREE_SIZE = 20;
const ROLES = ['api', 'web', 'worker', 'cache', 'ledger'];

/** Text that is the same on every run and does not compress away. */
function noise(seed: string, length: number): string {
  return hash('shake256', seed, { outputLength: length }).slice(0, length);
}

function container(name: string, app: string, port: number) {
  return {
    name,
    image: `registry.invalid/${name}:1.42.${port % 7}`,
    args: ['--config=/etc/app/config.yaml', `--listen=:${port}`],
    ports: [{ name: `http-${port}`, containerPort: port }],
    env: [
      ...['LOG_LEVEL', 'REGION', 'FEATURES', 'QUEUE'].map((key) => ({
        name: key,
        value: noise(app + key, 16),
      })),
      { name: 'POD_NAME', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
      { name: 'TLS_KEY', valueFrom: { secretKeyRef: { name: `${app}-tls-0`, key: 'value' } } },
    ],
    resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '512Mi' } },
    readinessProbe: { httpGet: { path: '/readyz', port } },
    livenessProbe: { httpGet: { path: '/healthz', port } },
    volumeMounts: [{ name: 'config', mountPath: '/etc/app' }],
    securityContext: { runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
  };
}

function runningStatus(pod: string, containers: { name: string; image: string }[]): Fields {
  const now = new Date().toISOString().replace(/\.\d+/, '');
  const types = ['PodScheduled', 'PodReadyToStartContainers', 'Initialized', 'ContainersReady', 'Ready'];
  return {
    phase: 'Running',
    startTime: now,
    conditions: types.map((type) => ({ type, status: 'True', lastTransitionTime: now })),
    containerStatuses: containers.map(({ name, image }) => ({
      name,
      image,
      imageID: `${image}@sha256:${noise(image, 64)}`,
      containerID: `containerd://${noise(pod + name, 64)}`,
      ready: true,
      started: true,
      restartCount: 0,
      state: { running: { startedAt: now } },
    })),
  };
}

/** Takes over an object that an interrupted load has already made. */
export async function ensure(stage: Stage, ...made: Parameters<Stage['make']>): Promise<KubeObject> {
  const [apiVersion, kind, name] = made;
  return stage.make(...made).catch(async (error: unknown) => {
    const existing = await stage.find({ apiVersion, kind, metadata: { name, uid: '', resourceVersion: '' } });
    if (!existing) throw error;
    return existing;
  });
}

export async function plantTree(stage: Stage, index: number): Promise<void> {
  const app = `${ROLES[Math.floor(index / 100) % ROLES.length]}-${index}`;
  const labels = {
    'app.kubernetes.io/name': app,
    'app.kubernetes.io/part-of': stage.namespace,
    'app.kubernetes.io/version': '1.42.0',
    'app.kubernetes.io/managed-by': 'load',
  };
  const under = (owner: KubeObject, rest: Metadata = {}) => ({
    labels,
    ...ownedBy(owner, CONTROLLER),
    ...rest,
  });
  const custom = (kind: string, name: string, metadata: Metadata, manager: string) =>
    ensure(
      stage,
      `${GROUP}/v1`,
      kind,
      name,
      metadata,
      { spec: { replicas: 5, checksum: noise(name, 64) } },
      manager,
    );

  const applied = JSON.stringify({
    kind: 'App',
    metadata: { name: app, labels },
    spec: container('app', app, 8080),
  });
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': applied };
  const root = await custom(
    'App',
    app,
    { labels, annotations, finalizers: [`${GROUP}/cleanup`] },
    'app-operator',
  );

  const containers = [container('app', app, 8080), ...(index % 3 ? [] : [container('proxy', app, 15001)])];
  const spec = { containers, volumes: [{ name: 'config', configMap: { name: `${app}-config-0` } }] };
  const podAnnotations = { 'prometheus.io/scrape': 'true', 'checksum/config': noise(app, 64) };
  for (let r = 0; r < 2; r++) {
    const revision = await custom('Revision', `${app}-${noise(app + r, 10)}`, under(root), 'app-operator');
    for (let p = 0; p < 5; p++) {
      const name = `${revision.metadata.name}-${noise(revision.metadata.name + p, 5)}`;
      const metadata = under(revision, { annotations: podAnnotations });
      const pod = await ensure(stage, 'v1', 'Pod', name, metadata, { spec }, 'revision-controller');
      if (pod.status?.phase !== 'Running')
        await stage.setStatus(pod, runningStatus(name, containers), 'kubelet');
    }
  }
  for (let c = 0; c < 4; c++) {
    const data = { 'config.yaml': noise(app + c, 500 * (c + 1)) };
    await ensure(stage, 'v1', 'ConfigMap', `${app}-config-${c}`, under(root), { data }, 'app-operator');
  }
  const certificate = await custom(
    'Certificate',
    app,
    under(root, { finalizers: [`${GROUP}/revoke`] }),
    'cert-operator',
  );
  for (let s = 0; s < 2; s++) {
    const stringData = { value: noise(app + s, 2400) };
    await ensure(
      stage,
      'v1',
      'Secret',
      `${app}-tls-${s}`,
      under(certificate),
      { stringData },
      'cert-operator',
    );
  }
}
