import { entryOf } from '@/lib/diagnosis/testing/footprints';
import { heartbeat, object } from '@/lib/dump/testing/saved';
import { inCluster } from '../server/client';
import { atMost, type Figure, median, milliseconds, ratio, timed, whole } from './figures';
import { DUMP, servingDump } from './served-dump';

const [FEW, MANY] = [1000, 10_000];
const RBAC = 'rbac.authorization.k8s.io/v1';
const deleted = { deletionTimestamp: '2026-03-01T10:00:00Z' };

/** A namespace whose Pod is on a dead Node, with this many holders of an uninstalled operator's finalizer behind it. */
function objectsFor(count: number) {
  const finalizers = ['example.com/cleanup'];
  const held = { finalizers, managedFields: [entryOf('db-operator', { finalizers })] };
  return [
    object('v1 Namespace', 'shop', deleted, { spec: { finalizers: ['kubernetes'] } }),
    ...['ops', 'kube-system'].map((name) => object('v1 Namespace', name)),
    ...['v1 ServiceAccount', `${RBAC} Role`, `${RBAC} RoleBinding`].map((type) =>
      object(type, 'kube-system/any'),
    ),
    heartbeat('2026-03-01T12:00:00.000000Z'),
    object('v1 Node', 'off', {}, { status: { conditions: [{ type: 'Ready', status: 'Unknown' }] } }),
    object(
      'v1 Pod',
      'shop/ledger',
      { ...deleted, deletionGracePeriodSeconds: 1 },
      { spec: { nodeName: 'off' } },
    ),
    object(
      `${RBAC} ClusterRole`,
      'db',
      {},
      { rules: [{ apiGroups: ['example.com'], resources: ['widgets'], verbs: ['update'] }] },
    ),
    object(
      `${RBAC} ClusterRoleBinding`,
      'db',
      {},
      {
        roleRef: { kind: 'ClusterRole', name: 'db' },
        subjects: [{ kind: 'ServiceAccount', name: 'db-operator', namespace: 'ops' }],
      },
    ),
    ...Array.from({ length: count }, (_, index) => object('example.com/v1 Widget', `shop/w-${index}`, held)),
  ];
}

/** The median of five requests. */
function measure(count: number): Promise<number> {
  return servingDump(objectsFor(count), [], async (client) => {
    const body = { goal: { type: 'unstick', uid: 'uid-Namespace-shop' } };
    const plan = async () => {
      const { json } = await client.send('POST', inCluster('/runbooks', DUMP), body);
      if (!json.complete || json.forecast.counts.gone < count)
        throw new Error(
          `The runbook does not finish the deletion: ${json.detail ?? json.steps.at(-1).summary}`,
        );
    };
    const times = [];
    while (times.length < 5) times.push(await timed(plan));
    return median(times);
  });
}

export async function runbook(): Promise<Figure[]> {
  const [few, many] = [await measure(FEW), await measure(MANY)];
  return [
    atMost(`A runbook for ${whole(MANY)} objects`, many, 2000, milliseconds),
    atMost(`…against one for ${whole(FEW)}`, many / few, 10, ratio, milliseconds(few)),
  ];
}
