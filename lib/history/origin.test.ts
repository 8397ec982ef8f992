import { expect, test } from 'vitest';
import { EPOCH, iso, recordOf, referenceTo } from '@/lib/diagnosis/testing/world';
import { recorded } from './testing/recorded';

const ownedBy = (kind: string, name: string, changes = {}) => ({
  ownerReferences: [referenceTo(kind, name, { controller: true, ...changes })],
});
const widget = recordOf('Widget', 'db');
const deployment = recordOf('Deployment', 'web', ownedBy('Widget', 'db'));
const secret = recordOf('Secret', 'creds', ownedBy('Widget', 'db'));
const replicaSet = (replicas: number) =>
  recordOf('ReplicaSet', 'web-1', ownedBy('Deployment', 'web'), { spec: { replicas } });
const pod = (name: string) => recordOf('Pod', name, ownedBy('ReplicaSet', 'web-1'));

test('a cascade is joined under its root, whichever watch is first', async () => {
  const all = [widget, deployment, secret, replicaSet(1), pod('a')];
  const state = recorded(...all);
  for (const last of all.map(state.stamped).reverse()) state.store.remove(last);
  expect(await state.origins(...all)).toEqual(['direct db', ...Array(4).fill('owner db')]);
});

test('what went just before its owner was not taken by it', async () => {
  const state = recorded(widget, secret);
  state.remove(secret, widget);
  expect(await state.origins(secret, widget)).toEqual(['direct? creds', 'direct db']);
});

test('the owners count as they were when the deletion began', async () => {
  const [live, absent] = [referenceTo('Widget', 'db'), referenceTo('Widget', 'absent')];
  const shared = (...ownerReferences: object[]) => recordOf('Secret', 'shared', { ownerReferences });
  const state = recorded(widget, shared(live, absent));
  state.terminate(shared(live, absent), 'example.com/hold');
  state.terminate(shared(absent), 'example.com/hold');
  state.remove(shared(absent));
  expect(await state.origins(shared())).toEqual(['direct shared']);
});

test('a Job’s time to live explains its own deletion, and not that of a Pod', async () => {
  const job = (status = {}) => recordOf('Job', 'train', {}, { spec: { ttlSecondsAfterFinished: 0 }, status });
  const failed = job({ conditions: [{ type: 'Failed', status: 'True' }] });
  const worker = recordOf('Pod', 'worker', ownedBy('Job', 'train'));
  const state = recorded(job(), worker);
  state.remove(worker);
  state.put(failed);
  state.remove(failed);
  expect(await state.origins(worker, failed)).toEqual(['direct? worker routine', 'finished train routine']);
});

test('in the foreground the root goes last, and may go after a restart', async () => {
  const state = recorded(widget, deployment, secret);
  state.terminate(widget, 'foregroundDeletion');
  state.remove(secret);
  expect((await (await state.cascades()).list({ limit: 9 })).items).toMatchObject([
    { root: { name: 'db' }, terminating: true, objectCount: 1 },
  ]);
  state.clock.now += 3_600_000;
  state.remove(deployment, widget);
  expect((await (await state.cascades()).list({ limit: 9 })).items).toMatchObject([
    { root: { name: 'db' }, terminating: undefined, objectCount: 3, at: iso(state.clock.now) },
  ]);
});

test('a shared object goes with the last of its owners, also one that only storage remembers', async () => {
  const other = recordOf('Widget', 'cache');
  const shared = recordOf('Secret', 'shared', {
    ownerReferences: [referenceTo('Widget', 'cache'), referenceTo('Widget', 'db')],
  });
  const state = recorded(widget, other, shared);
  state.remove(widget);
  state.clock.now += 60_000;
  state.remove(other);
  await state.restart();
  state.clock.now += 60_000;
  state.remove(shared);
  expect(await state.origins(shared)).toEqual(['owner cache']);
});

test('a namespace takes what is in it, and nothing from a later namespace of its name', async () => {
  const namespace = recordOf('Namespace', 'shop');
  const state = recorded(widget, secret);
  state.terminate(namespace);
  state.clock.now += 5000;
  state.remove(secret, widget, namespace);
  const later = recordOf('ConfigMap', 'later', { creationTimestamp: iso(state.clock.now) });
  state.put(later);
  state.remove(later);
  expect(await state.origins(secret, widget, later)).toEqual([
    'namespace shop',
    'namespace shop',
    'direct later',
  ]);
});

test('what goes before the namespace controller has begun may have been deleted directly', async () => {
  const namespace = recordOf('Namespace', 'shop');
  const state = recorded(namespace, widget, secret);
  state.terminate(namespace);
  state.remove(widget, secret);
  expect(await state.origins(widget, secret)).toEqual(['namespace? shop', 'owner shop']);
});

test('instances go with their CRD, even if their kind is forgotten first', async () => {
  const spec = { group: 'example.com', names: { kind: 'Widget' } };
  const crd = recordOf('CustomResourceDefinition', 'widgets.example.com', {}, { spec });
  const gadget = recordOf('Gadget', 'unserved');
  const state = recorded(crd, widget, gadget);
  state.terminate(crd, 'customresourcecleanup.apiextensions.k8s.io');
  const kinds = state.store.discovery.kinds.filter(({ kind }) => !kind.endsWith('dget'));
  state.store.setDiscovery({ ...state.store.discovery, kinds });
  state.remove(crd);
  expect(await state.origins(widget, gadget)).toEqual(['definition? widgets.example.com', undefined]);
});

test('an APIService follows the last CRD of its version, also while another of the group is stuck', async () => {
  const crdOf = (kind: string, version: string) =>
    recordOf(
      'CustomResourceDefinition',
      kind,
      {},
      { spec: { group: 'example.com', names: { kind } }, status: { storedVersions: [version] } },
    );
  const labels = { 'kube-aggregator.kubernetes.io/automanaged': 'true' };
  const [alpha, beta, stable] = ['v1alpha1', 'v1beta1', 'v1'].map((version) =>
    recordOf('APIService', `${version}.example.com`, { labels }),
  );
  const aggregated = recordOf('APIService', 'v2.example.com');
  const [old, stuck] = [crdOf('Old', 'v1alpha1'), crdOf('Stuck', 'v1')];
  const state = recorded(old, stuck, alpha!, beta!, stable!, aggregated);
  state.remove(old);
  state.terminate(stuck, 'customresourcecleanup.apiextensions.k8s.io');
  state.remove(alpha!);
  expect(await state.origins(alpha!)).toEqual(['followed Old']);
  state.remove(stuck, beta!, stable!, aggregated);
  expect(await state.origins(beta!, stable!, aggregated)).toEqual([
    'followed Stuck',
    'followed Stuck',
    'direct v2.example.com',
  ]);
});

test('an invalid reference is told from an owner that went unseen', async () => {
  const misnamed = recordOf('Secret', 'misnamed', ownedBy('Widget', 'db', { name: 'other' }));
  const old = recordOf('Secret', 'old', ownedBy('Widget', 'never'));
  const restored = recordOf('Secret', 'restored', ownedBy('Widget', 'never'));
  const state = recorded(widget, misnamed, old);
  state.put(restored);
  state.remove(misnamed, old, restored);
  expect(await state.origins(misnamed, old, restored)).toEqual([
    'invalid-reference misnamed',
    'invalid-reference? old',
    'invalid-reference restored',
  ]);
});

test('scaling down explains as many Pods as it takes away, and they are routine', async () => {
  const pods = [pod('a'), pod('b')];
  const state = recorded(deployment, widget, replicaSet(2), ...pods);
  state.put(replicaSet(1));
  state.remove(...pods, replicaSet(1));
  expect(await state.origins(...pods, replicaSet(1))).toEqual([
    'replaced a routine',
    'direct? b routine',
    'direct? web-1',
  ]);
});

test('a claim that goes with a routine Pod is not folded away, unless it was ephemeral', async () => {
  const claimOf = (name: string, owner: string) =>
    recordOf('PersistentVolumeClaim', name, ownedBy('Pod', owner));
  const all = [pod('a'), claimOf('data-a', 'a'), pod('b'), claimOf('b-scratch', 'b')];
  const state = recorded(replicaSet(2), ...all);
  state.remove(...all);
  expect(await state.origins(...all)).toEqual([
    'direct? a',
    'owner a',
    'direct? b routine',
    'owner b routine',
  ]);
});

test('what a controller deletes while its object is terminating is joined, and said to be unsettled', async () => {
  const state = recorded(widget, secret);
  state.terminate(widget, 'example.com/cleanup');
  state.remove(secret, widget);
  expect(await state.origins(secret)).toEqual(['cleaned-up? db']);
});

test('what drops out of a list has a range for its time, and is taken back if it returns', async () => {
  const state = recorded(widget, secret, deployment);
  state.put(widget);
  for (const groupKind of state.store.kinds.keys()) state.store.setCoverage({ groupKind, state: 'stale' });
  state.clock.now += 600_000;
  for (const { groupKind } of [secret, widget, deployment])
    state.store.retain(groupKind, undefined, new Set());
  state.put(deployment);
  const cascades = await state.cascades();
  expect((await cascades.historyOf(widget.uid))?.deletion).toMatchObject({
    earliest: iso(EPOCH + 10),
    goneAt: iso(EPOCH + 600_010),
  });
  expect(await state.origins(secret, deployment)).toEqual(['owner? db', undefined]);
});

test('two objects that own each other and go in one gap make one cascade', async () => {
  const [a, b] = [
    recordOf('Widget', 'a', ownedBy('Widget', 'b')),
    recordOf('Widget', 'b', ownedBy('Widget', 'a')),
  ];
  const state = recorded(a, b);
  state.store.retain(a.groupKind, undefined, new Set());
  expect((await (await state.cascades()).list({ limit: 9 })).items).toMatchObject([
    { objectCount: 2, unsettled: true },
  ]);
});
