// Unhealthy clusters, as `kubectl get -A -o json` would print them. They are to be read as whole.
import { entryOf } from '@/lib/diagnosis/testing/footprints';
import { heartbeat, object } from '@/lib/dump/testing/saved';

export interface Saved {
  apiVersion: string;
  kind: string;
  metadata: { name: string; uid: string; namespace?: string };
}

const RBAC = 'rbac.authorization.k8s.io/v1';
const WIDGET = 'example.com/v1 Widget';
const HOLD = 'example.com/hold';
const FOREGROUND = 'foregroundDeletion';
const NAMESPACES = 20;
const NOW = '2026-03-01T16:00:00.000000Z';
const DELETED = { deletionTimestamp: '2026-03-01T10:00:00Z' };

function times(count: number, make: (index: number) => Saved | Saved[]): Saved[] {
  return Array.from({ length: count }, (_, index) => make(index)).flat();
}

const home = (index: number): string => `ns-${index % NAMESPACES}`;

function holding(finalizer: string, manager?: string): object {
  const finalizers = [finalizer];
  return { finalizers, managedFields: manager && [entryOf(manager, { finalizers })] };
}

const held = (finalizer: string, manager?: string): object => ({
  ...DELETED,
  ...holding(finalizer, manager),
});

function ownedBy(...owners: Saved[]): object {
  const ownerReferences = owners.map(({ apiVersion, kind, metadata: { name, uid } }) => ({
    ...{ apiVersion, kind, name, uid },
    blockOwnerDeletion: true,
  }));
  return { ownerReferences };
}

function workload(kind: string, namespace: string, name: string, metadata = {}): Saved {
  const labels = { app: name };
  const pod = { serviceAccountName: name, containers: [{ name: 'c', image: `r.invalid/${name}:1` }] };
  return object(`apps/v1 ${kind}`, `${namespace}/${name}`, metadata, {
    spec: { replicas: 1, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
    status: { replicas: 1, readyReplicas: 1 },
  });
}

function grant(namespace: string, name: string, apiGroup: string): Saved[] {
  const rules = [{ apiGroups: [apiGroup], resources: ['widgets'], verbs: ['update', 'patch'] }];
  const subjects = [{ kind: 'ServiceAccount', namespace, name }];
  return [
    object(`${RBAC} ClusterRole`, name, {}, { rules }),
    object(`${RBAC} ClusterRoleBinding`, name, {}, { roleRef: { kind: 'ClusterRole', name }, subjects }),
  ];
}

function operator(namespace: string, name: string, apiGroup: string): Saved[] {
  const deployment = workload('Deployment', namespace, name);
  const replicas = workload('ReplicaSet', namespace, `${name}-abc`, ownedBy(deployment));
  const spec = { holderIdentity: `${name}-abc-x_1`, renewTime: NOW, leaseDurationSeconds: 15 };
  return [
    deployment,
    replicas,
    object('v1 Pod', `${namespace}/${name}-abc-x`, { labels: { app: name }, ...ownedBy(replicas) }),
    object('v1 ServiceAccount', `${namespace}/${name}`),
    object('coordination.k8s.io/v1 Lease', `${namespace}/${name}-leader`, {}, { spec }),
    ...grant(namespace, name, apiGroup),
  ];
}

/** Ten Pods to a ReplicaSet, as after a restore that dropped the references. */
function orphans(count: number, spread: number): Saved[] {
  return times(count / 10, (index) => {
    const [namespace, app] = [home(index % spread), `app${index}-abc`];
    const labels = { app, 'pod-template-hash': 'abc' };
    return [
      workload('ReplicaSet', namespace, app),
      ...times(10, (pod) => object('v1 Pod', `${namespace}/${app}-${pod}`, { labels })),
    ];
  });
}

/** Owners deleted in the foreground, each waiting for the next. In a loop the last waits for the first. */
function chain(count: number, isLoop: boolean): Saved[] {
  const link = (index: number, metadata = {}): Saved => object(WIDGET, `ns-0/w-${index}`, metadata);
  return times(count, (index) =>
    link(index, {
      ...held(isLoop || index < count - 1 ? FOREGROUND : HOLD),
      ...((isLoop || index > 0) && ownedBy(link((index + count - 1) % count))),
    }),
  );
}

/** Each makes about `count` troubled objects. */
export const SHAPES = {
  /** As many findings: each object has a finalizer of its own. */
  stuck: (count) =>
    times(count, (index) =>
      object(WIDGET, `${home(index)}/w-${index}`, held(`${HOLD}-${index}`, 'widget-operator')),
    ),
  /** One finding. */
  held: (count) =>
    times(count, (index) => object(WIDGET, `${home(index)}/w-${index}`, held(HOLD, 'widget-operator'))),
  orphans: (count) => orphans(count, 1),
  'orphans-spread': (count) => orphans(count, NAMESPACES),
  /** Each finalizer is on ten objects, one of them stuck. Six in ten have an operator, and many more a binding. */
  finalizers: (count) =>
    times(count * 0.4, (index) => {
      const [name, group] = [`acme${index}-operator`, `acme${index}.example${index}.com`];
      const widgets = times(index < count / 10 ? 10 : 0, (nth) =>
        object(
          `${group}/v1 Widget`,
          `${home(nth)}/w-${index}-${nth}`,
          (nth === 0 ? held : holding)(`${group}/cleanup`, name),
        ),
      );
      return [...(index < count * 0.06 ? operator : grant)(home(index), name, group), ...widgets];
    }),
  chain: (count) => chain(count, false),
  cycle: (count) => chain(count, true),
  /** They all wait for one held object. */
  owners(count) {
    const owners = times(count, (index) => object(WIDGET, `ns-0/w-${index}`, held(FOREGROUND)));
    return [...owners, object(WIDGET, 'ns-0/shared', { ...held(HOLD), ...ownedBy(...owners) })];
  },
  /** Each is of a Helm release of its own, which is gone. */
  leftovers: (count) => [
    object('v1 Secret', 'default/release', { labels: { owner: 'helm', name: 'kept' } }),
    object('v1 Secret', 'kube-system/any'),
    ...times(count, (index) => {
      const annotations = {
        'meta.helm.sh/release-name': `app${index}`,
        'meta.helm.sh/release-namespace': home(index % 2),
      };
      return object('v1 ConfigMap', `${home(index % 2)}/c-${index}`, { annotations });
    }),
  ],
  /** Each names an owner of its own, which was made again with another UID. */
  dangling: (count) =>
    times(count, (index) => {
      const owner = object(WIDGET, `${home(index)}/w-${index}`);
      const earlier = { ...owner, metadata: { ...owner.metadata, uid: `earlier-${index}` } };
      return [owner, object('v1 ConfigMap', `${home(index)}/c-${index}`, ownedBy(earlier))];
    }),
  namespaces: (count) =>
    times(count, (index) => [
      object('v1 Namespace', `team-${index}`, DELETED, { spec: { finalizers: ['kubernetes'] } }),
      object(WIDGET, `team-${index}/w`, held(HOLD, 'widget-operator')),
    ]),
  /** Claims that wait for Pods, a hundred on each dead Node. */
  claims: (count) => [
    ...times(count / 100, (index) =>
      object(
        'v1 Node',
        `off-${index}`,
        {},
        { status: { conditions: [{ type: 'Ready', status: 'Unknown' }] } },
      ),
    ),
    ...times(count, (index) => {
      const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: `data-${index}` } }];
      const spec = { nodeName: `off-${Math.floor(index / 100)}`, volumes };
      return [
        object('v1 Pod', `ns-0/db-${index}`, { ...DELETED, deletionGracePeriodSeconds: 30 }, { spec }),
        object('v1 PersistentVolumeClaim', `ns-0/data-${index}`, held('kubernetes.io/pvc-protection'), {
          spec: {},
        }),
      ];
    }),
  ],
} satisfies Record<string, (count: number) => Saved[]>;

export type Shape = keyof typeof SHAPES;

/** What is sound in every shape. A dump proves a controller absent only if it lists every kind that could show one. */
export function soundObjects(): Saved[] {
  const types = [
    ...['apps/v1 StatefulSet', 'apps/v1 DaemonSet', 'batch/v1 Job', 'batch/v1 CronJob'],
    ...[`${RBAC} Role`, `${RBAC} RoleBinding`],
  ];
  return [
    heartbeat(NOW),
    ...times(NAMESPACES, (index) => object('v1 Namespace', home(index))),
    ...['default', 'kube-system'].flatMap((namespace) => [
      object('v1 Namespace', namespace),
      ...operator(namespace, `base-${namespace}`, 'base.invalid'),
      ...types.map((type) => object(type, `${namespace}/base`)),
    ]),
  ];
}
