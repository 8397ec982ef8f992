import { expect, test } from 'vitest';
import { redact } from '@/lib/access/redact';
import { entryOf, footprintsIn } from '@/lib/diagnosis/testing/footprints';
import { recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';
import { UNRESTRICTED, type Viewer } from '@/lib/model/access/viewer';
import { controllerEndpoint } from '@/lib/model/api/summaries';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { Summaries } from './summaries';

const system = footprintsIn('system');
const FINALIZERS = ['example.com/cleanup', 'example.com/backup'];
const crd = (kind: string, group: string) =>
  recordOf(
    'CustomResourceDefinition',
    `${kind.toLowerCase()}s.${group}`,
    {},
    { spec: { group, names: { kind } } },
  );
const written = (manager: string, finalizers: string[], status: string[] = []) => ({
  finalizers,
  managedFields: [entryOf(manager, { finalizers, status })],
});
const owned = (name: string, references: object[], metadata: object = {}) =>
  recordOf('ConfigMap', name, { ownerReferences: references, ...metadata });
const CLUSTER = [
  recordOf('Namespace', 'system'),
  crd('Widget', 'example.com'),
  crd('Gadget', 'other.test'),
  ...system.operator('widget-operator', 'widgets.example.com', 1),
  ...system.operator('gadget-operator', 'gadgets.other.test', 0),
  recordOf('Widget', 'a', written('manager', FINALIZERS, ['phase'])),
  recordOf('Widget', 'b'),
  recordOf('Gadget', 'g', written('manager', [])),
  owned('of-a', [referenceTo('Widget', 'a', { controller: true })], written('manager', [])),
  owned('shared', [
    referenceTo('Widget', 'a', { blockOwnerDeletion: false }),
    referenceTo('Widget', 'b', { blockOwnerDeletion: false }),
  ]),
  owned('of-gone', [referenceTo('Widget', 'gone')], { namespace: 'system' }),
  recordOf('Secret', 'held', { finalizers: ['nobody.test/knows'] }),
];
const IN_SHOP: Viewer = {
  ...UNRESTRICTED,
  restricted: true,
  sees: ({ namespace }) => namespace === 'shop',
  seesKind: (_, namespace) => namespace === 'shop',
};

function summariesOf(...records: ObjectRecord[]) {
  const state = settled(...records);
  const summaries = new Summaries(state.diagnosis);
  const rows = (viewer = UNRESTRICTED, namespace?: string) =>
    summaries
      .controllers(namespace, viewer)
      .items.map(({ name, verdict, objectCount }) => `${name} ${verdict} ${objectCount}`);
  return { ...state, summaries, rows };
}

test('controllers are listed worst first, with or without a finalizer, and count each object once', () => {
  const { summaries, rows } = summariesOf(...CLUSTER);
  expect(rows()).toEqual([
    'gadget-operator down 1',
    'nobody.test/knows unknown 1',
    'widget-operator alive 2',
    'Kubernetes alive 1',
  ]);
  expect(summaries.controllers(undefined, UNRESTRICTED).items[2]).toMatchObject({
    workloads: [{ kind: 'Deployment', name: 'widget-operator' }],
    finalizers: FINALIZERS.toSorted(),
    kinds: ['Widget.example.com'],
  });
  expect(rows(UNRESTRICTED, 'system')).toEqual(['gadget-operator down 0', 'widget-operator alive 0']);
});

test('a workload that only serves a webhook is a controller, and any other workload is not', () => {
  const selector = { app: 'policy' };
  const hooks = recordOf(
    'ValidatingWebhookConfiguration',
    'policy',
    {},
    { webhooks: [{ name: 'p', clientConfig: { service: { namespace: 'shop', name: 'hook' } } }] },
  );
  const { summaries } = summariesOf(
    hooks,
    recordOf('Service', 'hook', {}, { spec: { selector } }),
    ...['policy', 'web'].map((app) =>
      recordOf('Deployment', app, {}, { spec: { selector: { matchLabels: { app } } } }),
    ),
  );
  expect(summaries.controllers(undefined, UNRESTRICTED).items).toMatchObject([
    { name: 'policy', verdict: 'down', webhooks: [{ uid: hooks.uid }] },
    { name: 'Kubernetes' },
  ]);
});

test('a field manager that many programs share counts only on the controller’s own objects', () => {
  const { summaries } = summariesOf(...CLUSTER);
  const { writes } = summaries.controller({ controller: 'Deployment/system/widget-operator' }, UNRESTRICTED);
  expect(writes.managers).toEqual(['manager']);
  expect(writes.kinds).toEqual([
    { groupKind: 'ConfigMap', count: 1, statuses: 0, finalizers: 0, owners: 0 },
    { groupKind: 'Widget.example.com', count: 1, statuses: 1, finalizers: 1, owners: 0 },
  ]);
});

test('someone who may not see a controller gets its finalizers apart, and never its name', async () => {
  const { summaries, rows } = summariesOf(...CLUSTER);
  expect(rows(IN_SHOP)).toEqual([
    'nobody.test/knows unknown 1',
    'example.com/backup alive 1',
    'example.com/cleanup alive 1',
  ]);
  expect(() => summaries.controller({ controller: 'Deployment/system/widget-operator' }, IN_SHOP)).toThrow(
    /No such controller/,
  );
  const detail = summaries.controller({ controller: 'finalizer/example.com/cleanup' }, IN_SHOP);
  expect(JSON.stringify(await redact(controllerEndpoint.response, detail, IN_SHOP))).not.toMatch(
    /widget-operator|system/,
  );
});

test('an edge counts each dependent once, with its flags, and follows a change', () => {
  const { summaries, store } = summariesOf(...CLUSTER);
  const ends = { owner: 'Widget.example.com', dependent: 'ConfigMap' };
  const { edges, kinds } = summaries.kinds(undefined, UNRESTRICTED);
  expect(edges).toEqual([{ ...ends, count: 3, controller: 1, blocking: 2 }]);
  expect(kinds.find(({ groupKind }) => groupKind === ends.owner)).toEqual({
    groupKind: ends.owner,
    count: 2,
    finalizers: FINALIZERS.toSorted().map((name) => ({ name, verdict: 'alive', count: 1 })),
  });
  expect(summaries.kinds(undefined, IN_SHOP).edges).toMatchObject([{ count: 2 }]);
  store.upsert(owned('of-a', []));
  expect(summaries.kinds('shop', UNRESTRICTED).edges).toEqual([
    { ...ends, count: 1, controller: 0, blocking: 0 },
  ]);
});

test('an edge opens its objects, invalid references first, as far as they may be seen', () => {
  const { summaries } = summariesOf(...CLUSTER);
  const query = { owner: 'Widget.example.com', dependent: 'ConfigMap', limit: 2 };
  const listed = (viewer: Viewer) => {
    const { items, total } = summaries.references(query, viewer);
    return [total, ...items.map(({ object, owner, state }) => `${object.name} ${owner.name} ${state}`)];
  };
  expect(listed(UNRESTRICTED)).toEqual([3, 'of-gone gone gone', 'of-a a valid']);
  expect(listed(IN_SHOP)).toEqual([2, 'of-a a valid', 'shared a valid']);
});
