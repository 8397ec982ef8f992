import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordOf, referenceTo, settled } from '@/lib/diagnosis/testing/world';
import { UNRESTRICTED, type Viewer } from '@/lib/model/access/viewer';
import type { MapQuery, OwnerMap } from '@/lib/model/diagnosis/owner-map';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { Views } from '../views';
import { ownerMap } from './owner-map';

const SHOP_ONLY: Viewer = {
  ...UNRESTRICTED,
  restricted: true,
  sees: ({ namespace }) => namespace === 'shop',
  seesKind: (_, namespace) => namespace === 'shop',
};
const helm = (name: string, namespace = 'shop') => ({
  annotations: { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': namespace },
});
const under = (kind: string, name: string) => ({
  ownerReferences: [referenceTo(kind, name, { controller: true })],
});
const many = (count: number, make: (name: string) => ObjectRecord) =>
  Array.from({ length: count }, (_, index) => make(`n${index}`));

function mapper(records: ObjectRecord[], viewer = UNRESTRICTED) {
  const views = new Views(settled(...records).diagnosis);
  return (query: MapQuery = {}) => views.map(query.manager ? query : { namespace: 'shop', ...query }, viewer);
}
const nodesOf = ({ groups }: OwnerMap) => groups.flatMap(({ nodes }) => nodes);
const told = (map: OwnerMap) =>
  nodesOf(map).map((node) => (node.type === 'object' ? node.id : `${node.count} ${node.role}`));
const headings = ({ groups }: OwnerMap) =>
  groups.map(({ manager, by, tally }) => `${manager?.id ?? by} ${tally.objects}`);

const application = recordOf(
  'Application',
  'carts',
  { namespace: 'argocd' },
  { spec: {}, status: { resources: [{ kind: 'Secret', namespace: 'shop', name: 'listed' }] } },
);
const tracked = (name: string) => ({
  annotations: { 'argocd.argoproj.io/tracking-id': `carts:/Secret:shop/${name}` },
});
const MANAGED = [
  application,
  recordOf('Secret', 'marked', tracked('marked')),
  recordOf('Secret', 'listed'),
  recordOf('Secret', 'copied', tracked('marked')),
  recordOf('Widget', 'a', helm('web')),
  recordOf('Secret', 'child', { ...under('Widget', 'a'), ...helm('other') }),
  recordOf('Widget', 'b', helm('web', 'elsewhere')),
  recordOf('Widget', 'far', { ...helm('web'), namespace: 'vault' }),
  recordOf('ServiceAccount', 'default'),
];

test('a tree goes with its root, and namesakes and copied marks are told apart', () => {
  expect(headings(mapper(MANAGED)())).toEqual([
    'release/elsewhere/web 1',
    'release/shop/web 2',
    'Application.argoproj.io/argocd/carts 2',
    'nothing 1',
    'kubernetes 1',
  ]);
});

test('a manager has its members across namespaces, as far as they may be seen', () => {
  const members = (manager: string, viewer?: Viewer) =>
    mapper(MANAGED, viewer)({ manager }).members.map(({ name }) => name);
  expect(members('release/shop/web')).toEqual(['a', 'far']);
  expect(members('release/shop/web', SHOP_ONLY)).toEqual(['a']);
  expect(members('Application.argoproj.io/argocd/carts')).toEqual(['listed', 'marked']);
  expect(mapper(MANAGED, SHOP_ONLY)({ manager: 'Application.argoproj.io/argocd/carts' })).toMatchObject({
    manager: undefined,
    groups: [],
  });
  expect(JSON.stringify(mapper(MANAGED, SHOP_ONLY)())).not.toMatch(/argocd|vault/);
});

test('search finds a manager by name and tool, and objects by label', () => {
  const views = new Views(settled(...MANAGED, recordOf('Pod', 'a', { labels: { Tier: 'db' } })).diagnosis);
  const search = (q: string, viewer = UNRESTRICTED) => views.search({ q, limit: 30 }, viewer);
  expect(search('argo cart').managers).toMatchObject([{ name: 'carts' }]);
  expect(search('helm web elsewhere').managers).toMatchObject([{ id: 'release/elsewhere/web' }]);
  expect(search('argocd', SHOP_ONLY).managers).toEqual([]);
  for (const q of ['Tier=db', 'pod Tier in (db, cache)', 'Tier=db,app!=web']) expect(search(q).total).toBe(1);
  expect(search('widget Tier=db').total).toBe(0);
});

test('a large stack opens a hundred at a time, and gives up one that is asked for', () => {
  const map = mapper(many(250, (name) => recordOf('ConfigMap', name)));
  expect(told(map())).toEqual(['250 alike']);
  const opened = map({ open: nodesOf(map())[0]!.id });
  expect([told(opened).length, told(opened).at(-1)]).toEqual([102, '150 more']);
  expect(told(map({ open: 'ConfigMap/n7' }))).toEqual(['ConfigMap/n7', '249 alike']);
});

test('a storm of failing Pods is counted in full and drawn in part', () => {
  const status = { containerStatuses: [{ state: { waiting: { reason: 'CrashLoopBackOff' } } }] };
  const map = mapper([
    recordOf('Widget', 'a'),
    ...many(300, (name) => recordOf('Pod', name, under('Widget', 'a'), { status })),
  ])();
  expect([map.tally.failing, told(map).length, told(map).at(-1)]).toEqual([300, 8, '294 more']);
});

test('in a crowded namespace later groups start closed, and opening one closes no other', () => {
  const map = mapper(many(700, (name) => recordOf('Widget', name, helm(name))));
  const open = ({ groups }: OwnerMap) => groups.filter((group) => group.open).length;
  expect(open(map())).toBe(600);
  expect(open(map({ open: map().groups.at(-1)!.id }))).toBe(601);
});

test('a filter keeps the owners above a match, and a bad selector is refused', () => {
  const map = mapper([
    recordOf('Service', 'a'),
    recordOf('Secret', 'b', { ...under('Service', 'a'), labels: { app: 'web' } }),
    recordOf('Secret', 'c'),
  ]);
  for (const labels of ['app', 'app==web', 'app in (web,db),!canary'])
    expect(nodesOf(map({ labels }))).toMatchObject([{ id: 'Service/a', context: true }, { id: 'Secret/b' }]);
  expect(told(map({ labels: 'app notin (web)', kinds: 'Secret' }))).toEqual(['Secret/c']);
  for (const labels of ['app=a=b', 'app in (a', ',', '=web'])
    expect(() => map({ labels })).toThrow('not valid');
});

test('without a way to fetch, it asks the source for nothing', () => {
  const { diagnosis } = settled(recordOf('Pod', 'a'), recordOf('Secret', 'b'));
  const { map } = ownerMap({ diagnosis, viewer: UNRESTRICTED }, { namespace: 'shop' });
  expect([map.tally.unknown, diagnosis.wants()]).toEqual([1, []]);
});

test('whatever the references, cycles and long chains too, each object is drawn once and after its parent', () => {
  const chain = Array.from({ length: 40 }, (_, index) => [index + 1]);
  fc.assert(
    fc.property(fc.array(fc.uniqueArray(fc.nat(20), { maxLength: 2 }), { maxLength: 20 }), (ownersOfEach) => {
      const records = ownersOfEach.map((owners, index) =>
        recordOf('Widget', `o${index}`, {
          ownerReferences: owners.map((owner) => referenceTo('Widget', `o${owner}`)),
        }),
      );
      const uids = records.map(({ uid }) => uid);
      const map = mapper(records)({ open: uids.join() });
      const ids = nodesOf(map).map(({ id }) => id);
      expect([ids.toSorted(), map.tally.objects]).toEqual([uids.toSorted(), uids.length]);
      nodesOf(map).forEach(({ parent }, index) => expect(ids.indexOf(parent ?? '')).toBeLessThan(index));
    }),
    { examples: [[chain]] },
  );
});
