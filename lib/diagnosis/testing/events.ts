import * as fc from 'fast-check';
import { EPOCH, heldBy, iso, recordOf, referenceTo } from './world';

const names = fc.constantFrom('a', 'b', 'c');
const deletion = fc.constantFrom(
  {},
  { deletionTimestamp: iso(EPOCH) },
  { deletionTimestamp: iso(EPOCH - 3_600_000) },
);
const reference = fc
  .tuple(
    fc.constantFrom('ConfigMap', 'Widget', 'Pod'),
    names,
    fc.constantFrom(
      {},
      {},
      {},
      { blockOwnerDeletion: false },
      { name: 'other' },
      { uid: 'earlier' },
      { apiVersion: 'old.example.com/v1' },
    ),
  )
  .map((parts) => referenceTo(...parts));
const finalizers = fc.subarray([
  'foregroundDeletion',
  'example.com/cleanup',
  'workload.kcp.io/syncer-a',
  'orphan',
]);
const held = fc
  .tuple(
    deletion,
    fc.uniqueArray(reference, { maxLength: 2, selector: ({ uid }) => uid }),
    finalizers,
    fc.constantFrom('widget-operator', 'manager'),
  )
  .map(([deleted, ownerReferences, list, manager]) => {
    const written = Object.fromEntries(list.map((name) => [`v:"${name}"`, {}]));
    const managedFields = [
      { manager, time: iso(EPOCH - 7_200_000), fieldsV1: { 'f:metadata': { 'f:finalizers': written } } },
    ];
    return { ...deleted, ownerReferences, finalizers: list, managedFields };
  });

const subjects = [{ kind: 'ServiceAccount', namespace: 'shop', name: 'widget-operator' }];
const rules = [
  {
    apiGroups: ['example.com'],
    resources: ['widgets'],
    verbs: ['patch'],
    apiVersions: ['v1'],
    operations: ['*'],
  },
];
const template = { spec: { serviceAccountName: 'widget-operator' } };
const one = (...parts: Parameters<typeof recordOf>) => fc.constant(parts);

const object = fc
  .oneof(
    { weight: 12, arbitrary: fc.tuple(fc.constantFrom('ConfigMap', 'Widget'), names, held) },
    {
      weight: 3,
      arbitrary: fc.tuple(
        fc.constant('Pod'),
        names,
        fc.tuple(held, fc.constantFrom(0, 30)).map(([metadata, grace]) => ({
          ...metadata,
          labels: { 'pod-template-hash': 'x' },
          deletionGracePeriodSeconds: 'deletionTimestamp' in metadata ? grace : undefined,
        })),
        fc
          .constantFrom(
            {},
            { serviceAccountName: 'widget-operator' },
            {
              volumes: [
                { persistentVolumeClaim: { claimName: 'mounted' } },
                { secret: { secretName: 'member' } },
              ],
            },
          )
          .map((spec) => ({ spec: { nodeName: 'n', ...spec } })),
      ),
    },
    fc.tuple(
      fc.constant('Namespace'),
      fc.constant('shop'),
      deletion,
      fc.constant({ spec: { finalizers: ['kubernetes'] } }),
    ),
    fc
      .constantFrom('True', 'Unknown')
      .chain((status) => one('Node', 'n', {}, { status: { conditions: [{ type: 'Ready', status }] } })),
    fc
      .nat(1)
      .chain((ready) =>
        one(
          'Deployment',
          'widget-operator',
          {},
          { spec: { replicas: ready, template }, status: { readyReplicas: ready } },
        ),
      ),
    fc
      .constantFrom(0, 86_400_000)
      .chain((age) =>
        one(
          'Lease',
          'widget-operator',
          {},
          { spec: { holderIdentity: 'widget-operator-5f7b9c6d4-m2x8q_1', renewTime: iso(EPOCH - age) } },
        ),
      ),
    one('ServiceAccount', 'widget-operator'),
    one('ClusterRole', 'widgets', {}, { rules }),
    one('ClusterRoleBinding', 'widgets', {}, { roleRef: { kind: 'ClusterRole', name: 'widgets' }, subjects }),
    fc
      .tuple(names, deletion, fc.constantFrom({}, { 'pod-template-hash': 'x' }, { 'pod-template-hash': 'y' }))
      .chain(([name, deleted, matchLabels]) =>
        one('ReplicaSet', name, deleted, { spec: { selector: { matchLabels } } }),
      ),
    one('PersistentVolumeClaim', 'mounted', heldBy('kubernetes.io/pvc-protection'), { spec: {} }),
    one('SyncTarget', 'a'),
    one('Service', 'w', {}, { spec: {} }),
    one('PersistentVolume', 'v', {}, { spec: {}, status: { phase: 'Released' } }),
    one('StatefulSet', 'db', {}, { spec: { volumeClaimTemplates: [{ metadata: { name: 'data' } }] } }),
    one('PersistentVolumeClaim', 'data-db-0', {}, { spec: {} }),
    one('Secret', 'member', {
      annotations: { 'meta.helm.sh/release-name': 'a', 'meta.helm.sh/release-namespace': 'shop' },
    }),
    names.chain((name) => one('Secret', `release-${name}`, { labels: { owner: 'helm', name } })),
    one(
      'ValidatingWebhookConfiguration',
      'w',
      {},
      { webhooks: [{ name: 'w', rules, clientConfig: { service: { namespace: 'shop', name: 'w' } } }] },
    ),
  )
  .map((parts) => recordOf(...(parts as Parameters<typeof recordOf>)));

/** Something that one kind's watch delivers. */
export const event = fc.record({
  record: object,
  type: fc.constantFrom(
    'upsert',
    'upsert',
    'upsert',
    'upsert',
    'upsert',
    'upsert',
    'remove',
    'remove',
    'stale',
    'live',
  ),
  /** Where it falls among other kinds' events in the second order of delivery. */
  lag: fc.nat(100),
});
