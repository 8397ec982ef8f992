import { CONTROLLER, type KubeObject, type Metadata, ownedBy } from '../../cluster/objects';
import { CONTAINERS, type Stage } from '../../cluster/stage';
import { until } from '../../support/until';
import type { Dice } from './dice';

/** A world with a namespace of its own, which has the world's name. */
export interface Room {
  s: Stage;
  dice: Dice;
  /** Binds the Pod to the world's live Node, to its dead one, or to none. */
  schedule(pod: KubeObject): Promise<void>;
  node(ready: 'True' | 'Unknown'): Promise<KubeObject>;
}

/** Each gives the objects that may get owners, dependents and finalizers at random. */
type Furnishing = (room: Room) => Promise<KubeObject[]>;

/** A Pod on a dead Node is diagnosed as such only after its grace period. */
const BRIEF = { terminationGracePeriodSeconds: 1 };

function templateOf(app: string, spec: object = {}) {
  const labels = { app };
  return {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: CONTAINERS, ...BRIEF, ...spec } },
  };
}

async function scheduleAll(room: Room, selector: string, count: number): Promise<KubeObject[]> {
  const pods = await until(`the Pods with ${selector} in ${room.s.namespace}`, async () => {
    const found = await room.s.list('pods', selector);
    return found.length === count && found;
  });
  for (const pod of pods) await room.schedule(pod);
  return pods;
}

/** For an object that a workload selects, and would adopt but for this other controller. */
async function keptFrom({ s }: Room, app: string): Promise<Metadata> {
  return { labels: { app }, ...ownedBy(await s.configMap(`${app}-keeper`), CONTROLLER) };
}

async function withStray(room: Room, workload: KubeObject, replicas: number): Promise<KubeObject[]> {
  const { name } = workload.metadata;
  const pods = await scheduleAll(room, `app=${name}`, replicas);
  if (room.dice.percent(50))
    await room.schedule(await room.s.pod(`${name}-${replicas}`, await keptFrom(room, name), BRIEF));
  return [workload, ...pods.slice(0, 1)];
}

const barePod: Furnishing = async (room) => {
  const pod = await room.s.pod('bare', {}, BRIEF);
  await room.schedule(pod);
  return [pod];
};

const replicaSet: Furnishing = async (room) => {
  const replicas = 1 + room.dice.below(2);
  return withStray(room, await room.s.workload('ReplicaSet', 'set', replicas, { podSpec: BRIEF }), replicas);
};

const deployment: Furnishing = async (room) => {
  const { s, dice } = room;
  const spec = { revisionHistoryLimit: dice.below(2) };
  const made = await s.workload('Deployment', 'web', 1, { spec, podSpec: BRIEF });
  await scheduleAll(room, 'app=web', 1);
  if (dice.percent(50)) {
    const old = { spec: { replicas: 0, ...templateOf('web', { hostname: 'old' }) } };
    await s.make('apps/v1', 'ReplicaSet', 'web-old', await keptFrom(room, 'web'), old);
  }
  return [made];
};

const statefulSet: Furnishing = async (room) => {
  const { s, dice } = room;
  const request = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const spec = {
    revisionHistoryLimit: dice.below(2),
    volumeClaimTemplates: [{ metadata: { name: 'state' }, spec: request }],
    persistentVolumeClaimRetentionPolicy: {
      whenDeleted: dice.pick(['Retain', 'Delete']),
      whenScaled: dice.pick(['Retain', 'Delete']),
    },
  };
  return withStray(room, await s.workload('StatefulSet', 'db', 1, { spec, podSpec: BRIEF }), 1);
};

const daemonSet: Furnishing = async (room) => {
  const { s, dice } = room;
  const node = await room.node(dice.pick(['True', 'Unknown'] as const));
  const placement = { nodeSelector: node.metadata.labels, tolerations: [{ operator: 'Exists' }] };
  const made = await s.make('apps/v1', 'DaemonSet', 'agent', {}, { spec: templateOf('agent', placement) });
  const pod = await until('the Pod of agent', async () => (await s.podsOf('agent'))[0]);
  if (dice.percent(70)) await s.bind(pod, node);
  return [made];
};

const runningJob: Furnishing = async (room) => {
  const { s, dice } = room;
  const made = await s.job('batch', {
    parallelism: 2,
    backoffLimit: dice.pick([0, 6]),
    ttlSecondsAfterFinished: dice.pick([0, undefined]),
    template: { spec: { restartPolicy: 'Never', containers: CONTAINERS, ...BRIEF } },
  });
  await scheduleAll(room, 'job-name=batch', 2);
  return [made];
};

const cronJob: Furnishing = async ({ s, dice }) => {
  const limits = { failedJobsHistoryLimit: dice.below(3), successfulJobsHistoryLimit: dice.below(3) };
  const made = await s.cronJob('backup', limits);
  const phase = dice.pick(['Failed', 'Succeeded'] as const);
  const jobs = [await s.finishedJob('backup-1', phase), await s.finishedJob('backup-2', phase)];
  await s.patch(dice.pick(jobs), { metadata: ownedBy(made, CONTROLLER) });
  return [made];
};

const storage: Furnishing = async (room) => {
  const { s, dice } = room;
  const policy = dice.pick(['Delete', 'Delete', 'Retain'] as const);
  const { claim, volume } = await s.boundClaim('data', s.namespace, policy);
  if (dice.percent(40)) return [claim, volume];
  const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
  const pod = await s.pod('user', {}, { volumes, ...BRIEF });
  await room.schedule(pod);
  return [claim, volume, pod];
};

const ephemeralClaim: Furnishing = async (room) => {
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const volumes = [{ name: 'scratch', ephemeral: { volumeClaimTemplate: { spec } } }];
  const pod = await room.s.pod('cache', {}, { volumes, ...BRIEF });
  await until('the ephemeral claim', () => room.s.find('pvc/cache-scratch'));
  await room.schedule(pod);
  return [pod];
};

const definition: Furnishing = async ({ s, dice }) => [
  await s.crd('Widget', dice.percent(25) ? 'Cluster' : 'Namespaced'),
  await s.cr('Widget', `${s.namespace}-a`),
  await s.cr('Widget', `${s.namespace}-b`),
];

const account: Furnishing = async ({ s }) => Object.values(await s.accountWithToken('robot'));

const service: Furnishing = async ({ s }) => {
  const spec = { selector: { app: 'web' }, ports: [{ port: 80 }] };
  return [await s.make('v1', 'Service', 'web', {}, { spec })];
};

export const FURNISHINGS = [
  barePod,
  replicaSet,
  deployment,
  statefulSet,
  daemonSet,
  runningJob,
  cronJob,
  storage,
  ephemeralClaim,
  definition,
  account,
  service,
];
