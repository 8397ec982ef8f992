import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EPOCH, iso, recordOf, referenceTo, world } from '@/lib/diagnosis/testing/world';
import { UNRESTRICTED, type Viewer } from '@/lib/model/access/viewer';
import { best } from './lists';
import { Views } from './views';

const FINALIZER = 'example.com/drain';
const SHOP_ONLY: Viewer = {
  ...UNRESTRICTED,
  restricted: true,
  sees: ({ namespace }) => namespace === 'shop',
  seesKind: (_, namespace) => namespace === 'shop',
};

const { store, diagnosis } = world();
const views = new Views(diagnosis);
for (const record of [
  recordOf('Deployment', 'web'),
  recordOf('ReplicaSet', 'web-1', { ownerReferences: [referenceTo('Deployment', 'web')] }),
  recordOf('Pod', 'web-1-a', { ownerReferences: [referenceTo('ReplicaSet', 'web-1')] }),
  recordOf('Service', 'web'),
  recordOf('Widget', 'cobweb', { finalizers: [FINALIZER] }),
  recordOf('Widget', 'leaving', { finalizers: [FINALIZER], deletionTimestamp: iso(EPOCH) }),
  recordOf('Namespace', 'vault'),
  recordOf('Widget', 'web-key', { namespace: 'vault', finalizers: [FINALIZER, 'vault.example.com/seal'] }),
  recordOf('Secret', 'key', { namespace: 'vault', ownerReferences: [referenceTo('Widget', 'web-key')] }),
]) {
  store.upsert(record);
}

const found = (q: string, viewer = UNRESTRICTED) =>
  views.search({ q, limit: 30 }, viewer).items.map(({ object }) => object.uid);

test('search ranks whole names, then beginnings, then the rest', () => {
  expect(found('WEB')).toEqual([
    'Deployment/web',
    'Service/web',
    'Widget/web-key',
    'ReplicaSet/web-1',
    'Pod/web-1-a',
    'Widget/cobweb',
  ]);
});

test.each([
  ['deployments.apps/web', 'Deployment/web'],
  ['web serv', 'Service/web'],
  ['vault/web', 'Widget/web-key'],
  [' Pod/web-1-a ', 'Pod/web-1-a'],
])('search narrows "%s" to one object', (q, uid) => {
  expect(found(q)).toEqual([uid]);
});

test('search takes text literally, and finds finalizers too', () => {
  expect(found('.*')).toEqual([]);
  expect(found(' / ')).toEqual([]);
  expect(views.search({ q: 'example.com/dr', limit: 5 }, UNRESTRICTED).finalizers).toEqual([FINALIZER]);
});

test('search follows objects that come and go, whatever their names hold', () => {
  const { store, diagnosis } = world();
  const names = (q: string) =>
    new Views(diagnosis).search({ q, limit: 9 }, UNRESTRICTED).items.map(({ object }) => object.name);
  const [first, odd, last] = ['first', 'İ/Odd', 'last'].map((name) => recordOf('Role', name));
  for (const record of [first!, odd!]) store.upsert(record);
  expect([names('odd'), names('last')]).toEqual([['İ/Odd'], []]);
  store.upsert(last!);
  expect(names('last')).toEqual(['last']);
  store.remove(first!);
  expect([names('first'), names('odd'), names('last')]).toEqual([[], ['İ/Odd'], ['last']]);
});

test('a short list of matches is the start of the whole list, as objects change', async () => {
  const object = fc.record({
    kind: fc.constantFrom('Pod', 'Secret', 'Widget'),
    name: fc.stringMatching(/^[ab]{1,4}$/),
    deleted: fc.nat(9).map((draw) => draw === 0),
    owned: fc.boolean(),
  });
  await fc.assert(
    fc.property(fc.array(object, { minLength: 40, maxLength: 80 }), (objects) => {
      const { store, diagnosis } = world();
      const ask = (limit: number) => new Views(diagnosis).search({ q: 'a', limit }, UNRESTRICTED).items;
      for (const { kind, name, deleted, owned } of objects) {
        const ownerReferences = owned ? [referenceTo('Gadget', 'x')] : [];
        store.upsert(
          recordOf(kind, name, { ownerReferences, deletionTimestamp: deleted ? iso(EPOCH) : undefined }),
        );
        expect(ask(2)).toEqual(ask(100).slice(0, 2));
      }
    }),
    { seed: 7, numRuns: 30 },
  );
});

test('the overview counts namespaces and ranks owner trees by size', () => {
  const { namespaces, trees } = views.overview(undefined, UNRESTRICTED);
  expect(namespaces.map(({ name, count }) => [name, count])).toEqual([
    ['shop', 6],
    ['vault', 2],
  ]);
  expect(trees.map(({ object, dependents }) => [object.name, dependents.map(({ kind }) => kind)])).toEqual([
    ['web', ['Pod', 'ReplicaSet']],
    ['web-key', ['Secret']],
  ]);
});

test('lists put terminating objects first, and carry their full count', () => {
  const { items, total } = views.objects({ kind: 'Widget.example.com', limit: 1 }, UNRESTRICTED);
  expect([items.map(({ object }) => object.name), total]).toEqual([['leaving'], 3]);
});

test('a finalizer is listed with its holders, how many terminate, and the UIDs to clear it from', () => {
  expect(views.finalizers(undefined, UNRESTRICTED).items[0]).toMatchObject({
    name: FINALIZER,
    holders: 3,
    terminating: 1,
    verdicts: [{ verdict: 'unknown', holders: 3 }],
  });
  expect(views.holders({ finalizer: FINALIZER, namespace: 'shop' }, UNRESTRICTED).groups).toMatchObject([
    { total: 2, terminating: 1, uids: ['Widget/leaving', 'Widget/cobweb'] },
  ]);
});

test('no view names or counts what the viewer may not see', () => {
  const answers = [
    ...['web', 'vault', 'Secret/key'].map((q) => views.search({ q, limit: 30 }, SHOP_ONLY)),
    views.overview(undefined, SHOP_ONLY),
    views.objects({ kind: 'Widget.example.com', limit: 30 }, SHOP_ONLY),
    views.finalizers(undefined, SHOP_ONLY),
    views.holders({ finalizer: FINALIZER }, SHOP_ONLY),
  ];
  expect(JSON.stringify(answers)).not.toMatch(/vault|key|Secret/);
  expect(answers).toMatchObject([
    { total: 5 },
    { total: 0 },
    { total: 0 },
    { treeCount: 1 },
    { total: 2 },
    { items: [{ holders: 2 }] },
    { groups: [{ total: 2 }] },
  ]);
});

test('the best few are those that a full sort puts first', async () => {
  const ascending = (a: number, b: number) => a - b;
  await fc.assert(
    fc.property(
      fc.array(fc.integer(), { maxLength: 200, size: 'max' }),
      fc.integer({ min: 1, max: 20 }),
      (items, limit) => {
        expect(best(items, limit, ascending)).toEqual(items.toSorted(ascending).slice(0, limit));
      },
    ),
    { seed: 1 },
  );
});
