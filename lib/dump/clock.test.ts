import { expect, test } from 'vitest';
import { electionOf } from '@/lib/controllers/elections';
import { findingsIn, heartbeat, json, list, object, opened, readFile } from './testing/saved';

const DELETED = '2026-03-01T10:00:00Z';
const deleted = (...finalizers) => ({ deletionTimestamp: DELETED, finalizers });
const held = object('v1 Pod', 'shop/worker', deleted('mesh.example.com/drain'));
const saved = (...items) => readFile(json(list(items)));

test('where nothing dates a dump, a held deletion is a finding of unknown age', async () => {
  expect(await findingsIn(saved(held))).toMatchObject([
    {
      type: 'stuck-deletion',
      ageUnknown: true,
      causes: [{ finalizer: 'mesh.example.com/drain', verdict: 'unknown' }],
    },
  ]);
});

test('a heartbeat dates it, and then a young deletion is not stuck', async () => {
  expect(await findingsIn(saved(held, heartbeat('2026-03-01T10:00:05Z')))).toEqual([]);
  expect(await findingsIn(saved(held, heartbeat('2026-03-01T10:30:00Z')))).toMatchObject([
    { type: 'stuck-deletion', ageUnknown: undefined },
  ]);
});

test('a heartbeat that was saved long before the rest dates nothing', async () => {
  expect(await findingsIn(saved(held, heartbeat('2026-03-01T09:10:00Z')))).toMatchObject([
    { ageUnknown: true },
  ]);
});

test('a Lease does not lapse while later kinds are being saved', async () => {
  const lease = (name, renewTime) =>
    object(
      'coordination.k8s.io/v1 Lease',
      `ops/${name}`,
      {},
      { spec: { ...heartbeat(renewTime).spec, holderIdentity: name } },
    );
  const leases = [lease('held', '2026-03-01T09:58:58Z'), lease('lapsed', '2026-03-01T09:30:00Z')];
  const { diagnosis } = await opened(saved(heartbeat('2026-03-01T09:59:00Z'), ...leases, held));
  expect(leases.map(({ metadata }) => electionOf(diagnosis.context, metadata.uid)?.lapsedAt)).toEqual([
    undefined,
    Date.parse('2026-03-01T09:30:15Z'),
  ]);
});

test('a claim is held by a saved Pod, though the dump may lack other Pods', async () => {
  const claim = object('v1 PersistentVolumeClaim', 'shop/data', deleted('kubernetes.io/pvc-protection'));
  const spec = { nodeName: 'a', volumes: [{ persistentVolumeClaim: { claimName: 'data' } }] };
  const causesWith = async (...pods) =>
    (await findingsIn(saved(claim, ...pods))).flatMap(({ causes }) => causes);
  expect(await causesWith(object('v1 Pod', 'shop/db', {}, { spec }))).toMatchObject([
    { object: { name: 'db' } },
  ]);
  expect(await causesWith()).toMatchObject([{ reason: 'unseen' }]);
});

test.each([
  [
    'the kind and the finalizer',
    /1 of queues\.example\.com, held by example\.com\/drain/,
    {
      NamespaceContentRemaining: 'Some resources are remaining: queues.example.com has 1 resource instances',
      NamespaceFinalizersRemaining:
        'Some content in the namespace has finalizers remaining: example.com/drain in 1 resource instances',
    },
  ],
  [
    'a core kind',
    /2 of pods\./,
    { NamespaceContentRemaining: 'Some resources are remaining: pods. has 2 resource instances' },
  ],
  [
    'a failing API',
    /metrics\.k8s\.io\/v1beta1/,
    {
      NamespaceDeletionDiscoveryFailure:
        'Discovery failed for some groups, 1 failing: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale GroupVersion discovery',
    },
  ],
  [
    'a refusal',
    /denied the request/,
    {
      NamespaceDeletionContentFailure:
        'Failed to delete all resource types, 1 remaining: admission webhook "a.b" denied the request',
    },
  ],
  ['nothing', /cannot be seen from here/, {}],
])(
  'a Namespace alone whose conditions name %s says so, and blames no controller',
  async (_, summary, messages) => {
    const conditions = Object.entries(messages).map(([type, message]) => ({ type, message, status: 'True' }));
    const namespace = object('v1 Namespace', 'shop', deleted(), {
      spec: { finalizers: ['kubernetes'] },
      status: { conditions },
    });
    for (const others of [[], [heartbeat('2026-03-01T12:00:00Z')]]) {
      const [finding, ...more] = await findingsIn(saved(namespace, ...others));
      expect(more).toEqual([]);
      expect(finding?.summary).toMatch(summary);
      expect(finding?.causes.map(({ reason }) => reason)).not.toContain('namespace-controller');
    }
  },
);
