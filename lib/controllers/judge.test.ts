import { expect, test } from 'vitest';
import { entryOf, footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { EPOCH, iso, recordOf, referenceTo, world } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';

const [shop, ops] = [footprintsIn('shop'), footprintsIn('ops')];
const WIDGETS = 'widgets.example.com';
const GADGETS = 'gadgets.other.test';
const POD = '5f7b9c6d4-m2x8q';
const uninstalled = shop.expiredLease('4c28796a.example.com', `db-operator-${POD}_1`);
const disk = [recordOf('CSIDriver', 'disk')];
const ofDisk = { kind: 'VolumeAttachment', finalizer: 'external-attacher/disk', manager: 'csi-attacher' };

interface Holder {
  kind?: string;
  finalizer?: string;
  manager?: string;
  /** It is terminating, and this manager has written its status since. */
  reporter?: string;
}

const CASES: [title: string, verdict: string, around: ObjectRecord[][], holder?: Holder][] = [
  ['the uninstalled namesake of another kind', 'unknown', [ops.grant('db-operator', GADGETS)]],
  [
    'the uninstalled namesake of another namespace',
    'unknown',
    [ops.grant('db-operator', WIDGETS, { local: true })],
  ],
  [
    'a trace beside a running namesake of another kind',
    'dead',
    [uninstalled, ops.operator('db-operator', GADGETS, 1)],
  ],
  [
    'a trace beside a running namesake of another namespace',
    'dead',
    [uninstalled, ops.operator('db-operator', WIDGETS, 1, true)],
  ],
  ['a trace of a controller that has moved', 'alive', [uninstalled, ops.operator('db-operator', WIDGETS, 1)]],
  [
    'a trace beside a namesake whose rights are not known',
    'unknown',
    [shop.grant('db-operator', WIDGETS), ops.deployment('db-operator', 1)],
  ],
  [
    'an idle namesake beside the one with the rights',
    'alive',
    [ops.deployment('db-operator', 0), shop.operator('keeper', WIDGETS, 1)],
  ],
  ['a Lease in another namespace than its holder', 'down', [uninstalled, ops.deployment('db-operator', 0)]],
  [
    'leftovers that share one word with the manager',
    'unknown',
    [ops.grant('csi-provisioner', 'nodes'), ops.expiredLease('nfs-provisioner', `nfs-provisioner-${POD}`)],
    { manager: 'provisioner' },
  ],
  [
    'the Lease of a one-word manager',
    'dead',
    [ops.expiredLease('lock', `provisioner-${POD}`)],
    { manager: 'provisioner' },
  ],
  [
    'a trace beside a group of ServiceAccounts',
    'unknown',
    [uninstalled, ops.grant('system:serviceaccounts:ops', WIDGETS, { kind: 'Group' })],
  ],
  [
    "a trace beside a provider's controller",
    'unknown',
    [uninstalled, ops.grant('system:widget-controller', WIDGETS, { kind: 'User' })],
  ],
  [
    'a trace beside a wildcard role in a like-named namespace',
    'dead',
    [uninstalled, footprintsIn('example-shop').operator('gitops', '*.*', 1)],
  ],
  [
    "a trace beside a wildcard role in the project's namespace",
    'unknown',
    [uninstalled, footprintsIn('example-system').operator('core', '*.*', 1)],
  ],
  [
    "the account of an installer's finished Job",
    'unknown',
    [shop.grant('migrate', WIDGETS), shop.finishedJob('migrate')],
  ],
  [
    'the Lease of another part of the domain',
    'unknown',
    [ops.expiredLease('billing.example.com', `billing-${POD}_1`)],
    { finalizer: 'db.example.com/x', manager: 'manager' },
  ],
  ['a Lease that is called as the domain', 'dead', [ops.expiredLease('example.com', `keeper-${POD}_1`)]],
  ['a Lease that a machine held', 'unknown', [ops.expiredLease('db-operator', 'ip-10-0-1-23_1')]],
  ["a Lease that a StatefulSet's Pod held", 'dead', [ops.expiredLease('db-operator', 'keeper-0_1')]],
  [
    "cert-manager's Lease",
    'dead',
    [ops.expiredLease('cert-manager-controller', `cert-manager-${POD}-external-cert-manager-controller`)],
    { finalizer: 'acme.cert-manager.io/finalizer', manager: 'controller' },
  ],
  [
    'a write by an operator that is named after a tool',
    'alive',
    [uninstalled],
    { manager: 'terraform-operator', reporter: 'terraform-operator' },
  ],
  [
    'a write by the catalogued controller of a finalizer that a person added',
    'alive',
    [ops.grant('argocd-application-controller', WIDGETS)],
    {
      finalizer: 'resources-finalizer.argocd.argoproj.io',
      manager: 'kubectl',
      reporter: 'argocd-application-controller',
    },
  ],
  [
    'a write under a generic name that a running controller may have made',
    'down',
    [ops.operator('audit', WIDGETS, 0), shop.operator('primary', WIDGETS, 1)],
    { finalizer: 'audit.test/archive', manager: 'manager', reporter: 'manager' },
  ],
  ['an attacher that elects no leader', 'down', [disk, ops.deployment('csi-attacher', 0)], ofDisk],
  [
    "another driver's attacher",
    'unknown',
    [
      disk,
      ops.deployment('csi-attacher', 1),
      ops.expiredLease('external-attacher-leader-tape', `csi-attacher-${POD}`),
    ],
    ofDisk,
  ],
  ['an attacher whose driver is gone', 'dead', [ops.deployment('csi-attacher', 1)], ofDisk],
];

test.each(CASES)('%s makes a finalizer %s', (_, verdict, around, holder = {}) => {
  const { kind = 'Widget', finalizer = 'example.com/cleanup', manager = 'db-operator', reporter } = holder;
  const { clock, store, diagnosis } = world();
  const finalizers = [finalizer];
  const reports = reporter ? [entryOf(reporter, { at: EPOCH, status: ['phase'] })] : [];
  const held = recordOf(kind, 'held', {
    finalizers,
    deletionTimestamp: reporter && iso(EPOCH - 5_000),
    managedFields: [entryOf(manager, { finalizers }), ...reports],
  });
  const sibling = recordOf('Widget', 'sibling', { finalizers: ['example.com/primary'] });
  for (const record of [...around.flat(), held, sibling]) store.upsert(record);
  clock.now += 60_000;
  expect(diagnosis.judge(held, finalizer).verdict).toBe(verdict);
});

test('a leader that is not ready is alive for as long as it renews its Lease', () => {
  const { clock, store, diagnosis } = world();
  const held = recordOf('Widget', 'held', { finalizers: ['example.com/cleanup'] });
  const spec = { holderIdentity: `keeper-${POD}_1`, renewTime: iso(EPOCH), leaseDurationSeconds: 15 };
  const lease = recordOf(
    'Lease',
    '4c28796a.example.com',
    { managedFields: [entryOf('manager', { at: EPOCH })] },
    { spec },
  );
  for (const record of [held, lease, ...shop.operator('keeper', WIDGETS, 0)]) store.upsert(record);
  expect(diagnosis.judge(held, 'example.com/cleanup').verdict).toBe('alive');
  clock.now += 15_000;
  expect(diagnosis.judge(held, 'example.com/cleanup').verdict).toBe('down');
});

test.each([
  ['one removal', 1, 0, 'dead'],
  ['slow removals', 5, 10_000, 'dead'],
  ['removals at once', 3, 100, 'unknown'],
])('%s by nobody on record', (_, count, delay, verdict) => {
  const { clock, store, diagnosis } = world();
  const finalizers = ['example.com/cleanup'];
  const held = recordOf('Widget', 'held', { finalizers });
  for (const record of [held, ...uninstalled]) store.upsert(record);
  for (let index = 0; index < count; index++) {
    store.upsert(recordOf('Widget', `w-${index}`, { finalizers }));
    const leaving = recordOf('Widget', `w-${index}`, { finalizers, deletionTimestamp: iso(clock.now) });
    store.upsert(leaving);
    clock.now += delay;
    store.remove(leaving);
  }
  expect(diagnosis.judge(held, finalizers[0]!).verdict).toBe(verdict);
});

test('a released Lease does not outweigh the stopped workload beside it', () => {
  const { store, diagnosis } = world();
  const finalizers = ['example.com/cleanup'];
  const held = recordOf('Widget', 'held', {
    finalizers,
    managedFields: [entryOf('manager', { finalizers })],
  });
  const lease = recordOf(
    'Lease',
    '4c28796a.example.com',
    { managedFields: [entryOf('manager', {})] },
    { spec: {} },
  );
  for (const record of [held, lease, ...shop.operator('keeper', WIDGETS, 0)]) store.upsert(record);
  expect(diagnosis.judge(held, finalizers[0]!).verdict).toBe('down');
});

test("a delegated Job's controller is known by the manager that wrote its Pod's finalizer", () => {
  const { store, diagnosis } = world();
  const finalizers = ['batch.kubernetes.io/job-tracking'];
  const pod = recordOf('Pod', 'report-0', {
    finalizers,
    ownerReferences: [referenceTo('Job', 'report')],
    managedFields: [entryOf('dispatcher', { finalizers })],
  });
  const job = recordOf('Job', 'report', {}, { spec: { managedBy: 'queue.test/jobs' } });
  for (const record of [job, pod, ...ops.deployment('dispatcher', 0)]) store.upsert(record);
  expect(diagnosis.judge(pod, finalizers[0]!).verdict).toBe('down');
});
