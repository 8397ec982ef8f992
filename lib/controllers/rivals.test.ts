// Installs in which a trace lies beside a controller that is still there, or a bystander beside one that is not.
import { expect, test } from 'vitest';
import { entryOf, footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { EPOCH, iso, recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';

const [shop, ops] = [footprintsIn('shop'), footprintsIn('ops')];
const WIDGETS = 'widgets.example.com';
const CLEANUP = 'example.com/cleanup';
const POD = '5f7b9c6d4-m2x8q';
const READY = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };

const oldBinding = shop.grant('db-operator', WIDGETS, { status: true });
const oldAccount = [...oldBinding, shop.make('ServiceAccount', 'db-operator')];
const oldLease = shop.expiredLease('4c28796a.example.com', `db-operator-${POD}_1`);

function reconciler(name: string, replicas = 1) {
  return [...shop.grant(name, WIDGETS, { status: true }), ...shop.deployment(name, replicas)];
}

function leaseWrittenBy(name: string) {
  const spec = { holderIdentity: `${name}-${POD}_1`, renewTime: iso(EPOCH), leaseDurationSeconds: 86_400 };
  return recordOf('Lease', name, { managedFields: [entryOf(name, {})] }, { spec });
}

function token(lastUsed: number) {
  return recordOf('Secret', 'token', {
    labels: { 'kubernetes.io/legacy-token-last-used': iso(lastUsed).slice(0, 10) },
    annotations: { 'kubernetes.io/service-account.name': 'db-operator' },
  });
}

function podAs(name: string, metadata: object, status: object) {
  return recordOf('Pod', name, metadata, { spec: { serviceAccountName: 'db-operator' }, status });
}

function fromImage(name: string, replicas: number) {
  const spec = { serviceAccountName: 'db-operator', containers: [{ image: 'db-operator' }] };
  return shop.make('Deployment', name, {
    spec: { replicas, template: { spec } },
    status: { readyReplicas: replicas },
  });
}

function widgetMade(ago: number, manager: string) {
  const finalizers = [CLEANUP];
  return recordOf('Widget', 'later', {
    finalizers,
    creationTimestamp: iso(EPOCH - ago),
    managedFields: [entryOf(manager, { finalizers })],
  });
}

interface Holder {
  finalizer?: string;
  adder?: string;
  reporter?: string;
}

const CASES: [title: string, verdict: string, around: (ObjectRecord | ObjectRecord[])[], holder?: Holder][] =
  [
    ['an old binding alone', 'dead', [oldAccount]],
    [
      'a successor with every resource of the API group',
      'unknown',
      [oldBinding, ops.operator('keeper', '*.example.com', 1)],
    ],
    ['a namesake elsewhere with every right', 'unknown', [oldBinding, ops.operator('db-operator', '*.*', 1)]],
    [
      'a renamed release with every right',
      'unknown',
      [oldBinding, shop.operator('prod-db-operator', '*.*', 1)],
    ],
    ['a stranger with every right', 'dead', [oldBinding, ops.operator('gitops', '*.*', 1)]],
    [
      'a User of that name with every right',
      'unknown',
      [oldBinding, ops.grant('db-operator', '*.*', { kind: 'User' })],
    ],
    [
      'a successor whose program has another name',
      'unknown',
      [oldBinding, reconciler('keeper'), leaseWrittenBy('keeper')],
      { adder: 'db-operator', reporter: 'db-operator' },
    ],
    [
      'an uninstalled portal that added it for the kind’s controller',
      'unknown',
      [ops.grant('portal', WIDGETS), reconciler('keeper'), leaseWrittenBy('keeper')],
      { adder: 'portal' },
    ],
    [
      'a running portal that added it for a controller that is stopped',
      'unknown',
      [ops.operator('portal', WIDGETS, 1), reconciler('keeper', 0)],
      { adder: 'portal' },
    ],
    [
      'a static Pod',
      'alive',
      [
        oldBinding,
        recordOf(
          'Pod',
          'db-operator-node1',
          {
            annotations: { 'kubernetes.io/config.mirror': '1' },
            ownerReferences: [referenceTo('Node', 'node1')],
          },
          { spec: { containers: [{ image: 'db-operator' }] }, status: READY },
        ),
      ],
      { adder: 'db-operator' },
    ],
    ['a token that was used yesterday', 'unknown', [oldAccount, token(EPOCH - 86_400_000)]],
    ['a token that was last used a month ago', 'dead', [oldAccount, token(EPOCH - 30 * 86_400_000)]],
    [
      'a role that impersonates the account',
      'unknown',
      [
        oldAccount,
        shop.make('Role', 'act-as', {
          rules: [
            {
              apiGroups: [''],
              resources: ['serviceaccounts'],
              verbs: ['impersonate'],
              resourceNames: ['db-operator'],
            },
          ],
        }),
      ],
    ],
    [
      'a Lease that the account may hold from another cluster',
      'unknown',
      [
        oldAccount,
        shop.grant('db-operator', 'leases.coordination.k8s.io', { local: true }),
        shop.heldLease('lock', `hub-${POD}_1`),
      ],
    ],
    ['a custom workload between its runs', 'unknown', [oldAccount, shop.make('ScaledJob', 'sweep')]],
    [
      'a finished Pod whose owner lives',
      'unknown',
      [
        oldAccount,
        recordOf('Gadget', 'run'),
        podAs(
          'run-1',
          { ownerReferences: [referenceTo('Gadget', 'run', { controller: true })] },
          { phase: 'Succeeded' },
        ),
      ],
    ],
    [
      'a bare Pod on the old account that takes no Lease',
      'unknown',
      [oldAccount, oldLease, podAs('debug', {}, READY)],
    ],
    [
      'a webhook from the image of a controller that is stopped',
      'down',
      [oldAccount, oldLease, fromImage('db-operator', 0), fromImage('db-operator-webhook', 1)],
      { adder: 'db-operator' },
    ],
    [
      'a dashboard that may update the kind but not its status',
      'unknown',
      [ops.operator('dashboard', WIDGETS, 1)],
      { adder: 'db-operator', reporter: 'db-operator' },
    ],
    ['such a dashboard beside an old Lease', 'unknown', [oldLease, ops.operator('dashboard', WIDGETS, 1)]],
    [
      'a third party’s old Lease beside the kind’s controller',
      'unknown',
      [ops.expiredLease('1a2b3c4d.other.test', `backup-${POD}_1`), reconciler('keeper')],
      { finalizer: 'backup.other.test/snapshot', reporter: 'manager' },
    ],
    [
      'a namesake with the kind but not its status',
      'unknown',
      [oldBinding, ops.operator('db-operator', WIDGETS, 1)],
    ],
    [
      'a portal’s old binding beside a controller with every right',
      'unknown',
      [ops.grant('portal', WIDGETS), ops.operator('cleanup-controller', '*.*', 1)],
    ],
    [
      'the old Lease of a sister operator',
      'unknown',
      [oldLease, shop.operator('mirror', '*.*', 1), leaseWrittenBy('mirror')],
      { finalizer: 'mirror.example.com/copies' },
    ],
    [
      'a dashboard beside a stopped leader with the whole API group',
      'down',
      [ops.operator('dashboard', WIDGETS, 1), shop.operator('db-operator', '*.example.com', 0), oldLease],
    ],
    [
      'the kind’s controller beside the stopped one of the finalizer’s own API group',
      'down',
      [
        reconciler('keeper'),
        ops.operator('backup', WIDGETS, 0),
        ops.grant('backup', 'backups.backup.example.com', { local: true, status: true }),
      ],
      { finalizer: 'backup.example.com/snapshot' },
    ],
    [
      'Crossplane, which has the rights of a provider that is stopped',
      'down',
      [reconciler('crossplane'), reconciler('provider-rds-1a2b3c', 0)],
      { finalizer: 'finalizer.managedresource.crossplane.io', adder: 'provider' },
    ],
    [
      'a holder that was made long after the Lease lapsed',
      'unknown',
      [oldLease, widgetMade(3_600_000, 'manager')],
    ],
    ['such a holder from a manifest', 'dead', [oldLease, widgetMade(3_600_000, 'kubectl')]],
    ['a holder of the last minutes beside an old binding', 'unknown', [oldAccount, widgetMade(0, 'manager')]],
    ['an older holder beside an old binding', 'dead', [oldAccount, widgetMade(3_600_000, 'manager')]],
    [
      'a sister’s old binding beside a controller with the kind alone',
      'unknown',
      [ops.grant('sister', WIDGETS, { status: true }), shop.operator('keeper', WIDGETS, 1)],
    ],
    [
      'an account that names the running operator which made it',
      'down',
      [
        oldBinding,
        recordOf('ServiceAccount', 'db-operator', {
          labels: { 'app.kubernetes.io/managed-by': 'installer' },
        }),
        shop.deployment('installer', 1),
      ],
    ],
  ];

test.each(CASES)('%s makes a finalizer %s', (_, verdict, around, holder = {}) => {
  const { finalizer = CLEANUP, adder = 'manager', reporter } = holder;
  const finalizers = [finalizer];
  const reports = reporter ? [entryOf(reporter, { status: ['phase'] })] : [];
  const held = recordOf('Widget', 'held', {
    finalizers,
    managedFields: [entryOf(adder, { finalizers }), ...reports],
  });
  expect(settled(...around.flat(), held).diagnosis.judge(held, finalizer).verdict).toBe(verdict);
});
