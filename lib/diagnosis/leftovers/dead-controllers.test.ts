import { expect, test } from 'vitest';
import { Learner } from '@/lib/controllers/learner';
import { entryOf, footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { causeOn, foundBy } from '@/lib/diagnosis/testing/leftovers';
import { recordOf, settled, STUCK_AFTER } from '@/lib/diagnosis/testing/world';
import { acquaintanceSchema } from '@/lib/model/controllers/acquaintance';
import type { ObjectRecord } from '@/lib/model/objects/record';

const FINALIZER = 'example.com/cleanup';
const HOLDER = 'widget-operator-5f7b9c6d4-m2x8q_1';
const system = footprintsIn('system');
const [lease] = system.expiredLease('widget-operator-leader', HOLDER) as [ObjectRecord];
const [role, binding] = system.grant('widget-operator', 'widgets.example.com') as [
  ObjectRecord,
  ObjectRecord,
];
const crd = recordOf(
  'CustomResourceDefinition',
  'widgets.example.com',
  {},
  { spec: { group: 'example.com', names: { kind: 'Widget' } } },
);
const widget = recordOf('Widget', 'w', {
  finalizers: [FINALIZER],
  managedFields: [entryOf('widget-operator', { finalizers: [FINALIZER] })],
});
const BASE = [recordOf('Namespace', 'system'), crd, widget];
const REMAINS = [...BASE, lease, role, binding];

function watched(...records: ObjectRecord[]) {
  const state = settled(...records);
  const learner = new Learner(state.diagnosis.context, state.store.acquaintances);
  const wait = () => {
    learner.learn();
    state.clock.now += STUCK_AFTER;
    learner.learn();
  };
  wait();
  const remove = (...gone: ObjectRecord[]) => {
    for (const record of gone) state.store.remove(record);
    wait();
  };
  return { ...state, wait, remove };
}

test('the Lease, CRD and binding of a dead controller are one finding, and the CRD is in use', () => {
  const state = settled(...REMAINS);
  expect(foundBy(state)).toEqual([[binding.uid, crd.uid, lease.uid]]);
  expect(causeOn(state, crd.uid)).toMatchObject({
    inUse: true,
    fixes: [],
    summary: expect.stringContaining('Widget w'),
  });
  expect(causeOn(state, lease.uid).fixes).toHaveLength(1);
});

test.each<[string, ObjectRecord[]]>([
  ['is scaled to zero', [...REMAINS, ...system.deployment('widget-operator', 0)]],
  ['left no trace', BASE],
  ['may run outside the cluster', [...BASE, ...system.expiredLease('widget-operator-leader', 'laptop_1')]],
])('a controller that %s leaves nothing', (_, records) => expect(foundBy(settled(...records))).toEqual([]));

test('a CRD on which another workload has a role is not left', () => {
  const state = settled(...REMAINS, ...system.operator('backup', 'widgets.example.com', 1));
  expect(foundBy(state).flat()).not.toContain(crd.uid);
  const elsewhere = footprintsIn('team').operator('idle', 'widgets.example.com', 1, true);
  expect(foundBy(settled(...REMAINS, recordOf('Namespace', 'team'), ...elsewhere)).flat()).not.toContain(
    crd.uid,
  );
});

test.each<[string, ObjectRecord[]]>([
  ['its Lease', [lease]],
  ['its binding', [binding]],
  ['both', [lease, binding]],
])('deleting %s leaves the verdict dead, after a restart too', (_, traces) => {
  const state = watched(...BASE, role, ...traces);
  expect(state.verdicts(widget)).toEqual(['dead uninstalled']);
  state.remove(...traces);
  expect(state.verdicts(widget)).toEqual(['dead uninstalled']);

  const restarted = settled(...BASE, role);
  expect(restarted.verdicts(widget)).toEqual(['unknown no-trace']);
  for (const known of state.store.acquaintances.all())
    restarted.store.acquaintances.restore(acquaintanceSchema.parse(JSON.parse(JSON.stringify(known))));
  expect(restarted.verdicts(widget)).toEqual(['dead uninstalled']);
});

test.each<[string, (now: number) => ObjectRecord[]]>([
  ['it is installed again', () => system.operator('widget-operator', 'widgets.example.com', 1)],
  [
    'it takes its Lease from outside the cluster',
    () => system.heldLease('widget-operator-leader', 'laptop_1'),
  ],
  [
    'another workload is given the rights',
    (now) =>
      footprintsIn('shop')
        .operator('successor', 'widgets.example.com', 1)
        .map((record) => ({ ...record, createdAt: now })),
  ],
])('the memory of its traces yields when %s', (_, arrivals) => {
  const state = watched(...REMAINS);
  state.remove(lease, binding);
  for (const record of arrivals(state.clock.now)) state.store.upsert(record);
  state.wait();
  expect(state.verdicts(widget)).toEqual(['alive running']);
  expect(foundBy(state)).toEqual([]);
});

test('the memory of its traces proves nothing once the search is incomplete', () => {
  const state = watched(...REMAINS);
  state.remove(lease, binding);
  state.store.setCoverage({ groupKind: 'Deployment.apps', state: 'forbidden' });
  expect(state.verdicts(widget)).toEqual(['unknown incomplete']);
});

test('its CRD can be deleted once the last object has gone, and its Lease is still found after that', () => {
  const state = watched(...REMAINS);
  state.remove(widget);
  expect(causeOn(state, crd.uid).fixes).toHaveLength(1);
  const { discovery } = state.store;
  state.store.setDiscovery({ ...discovery, kinds: discovery.kinds.filter(({ kind }) => kind !== 'Widget') });
  state.remove(crd);
  expect(foundBy(state)).toEqual([[binding.uid, lease.uid]]);
});

test('an orderly uninstall, which leaves no finalizer, still leaves its CRD', () => {
  const operator = system.operator('widget-operator', 'widgets.example.com', 1);
  const state = watched(...BASE, ...operator);
  expect(foundBy(state)).toEqual([]);
  state.remove(widget, ...operator);
  expect(foundBy(state)).toEqual([[crd.uid]]);
});
