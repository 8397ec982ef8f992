import { expect, test } from 'vitest';
import { entryOf, footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { recordOf, settled } from '@/lib/diagnosis/testing/world';
import type { ObjectRecord } from '@/lib/model/objects/record';

const shop = footprintsIn('shop');
const WIDGETS = 'widgets.example.com';
const CLEANUP = 'widgets.example.com/cleanup';
const POD = '5f7b9c6d4-m2x8q';

/** A Widget that is not being deleted, with each finalizer added by the manager that is given for it. */
function widget(adders: Record<string, string>, ...otherEntries: object[]) {
  const entries = Object.entries(adders).map(([name, manager]) => entryOf(manager, { finalizers: [name] }));
  const managedFields = [...entries, ...otherEntries];
  return recordOf('Widget', 'one', { finalizers: Object.keys(adders), managedFields });
}

interface Case {
  around: ObjectRecord[];
  held?: ObjectRecord;
  verdicts: string[];
}

const CASES: Record<string, Case> = {
  'finding nothing of a catalogued name is no trace': {
    around: [],
    held: widget({ 'finalizer.keda.sh': 'manager' }),
    verdicts: ['unknown no-trace'],
  },
  'a ServiceAccount that no workload names is a trace': {
    around: [recordOf('ServiceAccount', 'db-operator'), ...shop.grant('db-operator', WIDGETS)],
    verdicts: ['dead uninstalled'],
  },
  "a sibling operator's Lease under the parent domain is no trace": {
    around: shop.expiredLease('4c28796a.example.com', `billing-controller-${POD}_7e3a`),
    verdicts: ['unknown no-trace'],
  },
  'a Lease that a laptop held is no trace': {
    around: shop.expiredLease('db-operator-leader', 'workstation.local_7e3a'),
    verdicts: ['unknown no-trace'],
  },
  'a held Lease shows a controller that has no Pod here': {
    around: shop.heldLease('db-operator-leader', 'bastion_7e3a'),
    verdicts: ['alive running'],
  },
  'a catalogued controller may run elsewhere': {
    around: shop.expiredLease('cattle-controllers', `rancher-${POD}`),
    held: widget({ 'controller.cattle.io/namespace-auth': 'manager' }),
    verdicts: ['unknown may-run-elsewhere'],
  },
  "the kind's uninstalled operator says nothing of another's finalizer": {
    around: shop.grant('widget-operator', WIDGETS),
    held: widget({ 'vault.maple.test/export': 'maple-backup' }),
    verdicts: ['unknown no-trace'],
  },
  'a wildcard role and an unbound role identify nobody': {
    around: [
      ...shop.grant('departed', '*.*', { local: true }),
      ...shop.grant('unbound', WIDGETS, { local: true }).filter(({ kind }) => kind === 'Role'),
    ],
    held: widget({ [CLEANUP]: 'manager' }),
    verdicts: ['unknown no-trace'],
  },
  "a finalizer that Helm wrote does not make Helm's namesake its controller": {
    around: shop.expiredLease('helm-leader', `helm-${POD}_7e3a`),
    held: widget({ [CLEANUP]: 'helm' }),
    verdicts: ['unknown no-trace'],
  },
  'of two controllers of one kind, only the uninstalled one is dead': {
    around: [...shop.operator('db-operator', WIDGETS, 1), ...shop.grant('db-auditor', WIDGETS)],
    held: widget({ [CLEANUP]: 'db-operator', 'widgets.example.com/archive': 'db-auditor' }),
    verdicts: ['alive running', 'dead uninstalled'],
  },
  'a running writer of the status rules out dead': {
    around: [...shop.grant('tansy-injector', WIDGETS), ...shop.operator('teasel-sidecar', WIDGETS, 1)],
    held: widget({ [CLEANUP]: 'tansy-injector' }, entryOf('teasel-sidecar', { status: ['phase'] })),
    verdicts: ['unknown no-trace'],
  },
  'a controller that never takes the Lease is down': {
    around: [
      ...shop.operator('db-operator', WIDGETS, 1),
      ...shop.expiredLease('db-operator-leader', `db-operator-${POD}_1`),
    ],
    verdicts: ['down not-leading'],
  },
};

test.each(Object.entries(CASES))(
  '%s',
  (_, { around, held = widget({ [CLEANUP]: 'db-operator' }), verdicts }) => {
    const answers = settled(...around, held);
    expect(answers.verdicts(held)).toEqual(verdicts);
    expect(answers.findings(held)).toEqual(verdicts.includes('dead uninstalled') ? ['dead-finalizer'] : []);
  },
);
