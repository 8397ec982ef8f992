import { expect, test } from 'vitest';
import { EPOCH, iso, recordOf, referenceTo, world } from '@/lib/diagnosis/testing/world';
import {
  type GraphQuery,
  type Neighbourhood,
  neighbourhoodSchema,
} from '@/lib/model/diagnosis/neighbourhood';
import { UNRESTRICTED, type Viewer } from '@/lib/model/access/viewer';
import { neighbourhood } from './neighbourhood';
import { hideNodes } from './hide-nodes';

const DELETED = { deletionTimestamp: iso(EPOCH - 3_600_000) };
const FOREGROUND = { ...DELETED, finalizers: ['foregroundDeletion'] };
const ownedBy = (kind: string, name: string, changes = {}) => ({
  ownerReferences: [referenceTo(kind, name, changes)],
});

function draw(records: ReturnType<typeof recordOf>[], query: GraphQuery, viewer = UNRESTRICTED) {
  const { store, diagnosis } = world();
  for (const record of records) store.upsert(record);
  return neighbourhoodSchema.parse(neighbourhood(diagnosis, query, viewer));
}

function withoutKind(kind: string): Viewer {
  return {
    ...UNRESTRICTED,
    restricted: true,
    sees: (object) => object.kind !== kind,
    seesKind: (other) => other !== kind,
  };
}

function edgesOf({ nodes, edges }: Neighbourhood, type: string) {
  const label = (id: string) => {
    const node = nodes.find((other) => other.id === id)!;
    if (node.type === 'finalizer') return node.name;
    if (node.type === 'cause') return node.reason;
    if (node.type === 'stack') return `${node.count} of ${node.kind}`;
    return node.type === 'hidden'
      ? 'hidden'
      : `${node.type === 'ghost' ? 'ghost of ' : ''}${node.object.name}`;
  };
  return edges
    .filter((edge) => edge.type === type)
    .map(({ source, target }) => `${label(source)} > ${label(target)}`)
    .sort();
}

const chain = () => [
  recordOf('Widget', 'top', FOREGROUND),
  recordOf('Secret', 'classified', {
    ...DELETED,
    finalizers: ['foregroundDeletion', 'classified.example.com/hold'],
    ...ownedBy('Widget', 'top', { controller: true }),
  }),
  recordOf('ConfigMap', 'leaf', {
    ...DELETED,
    finalizers: ['example.com/drain'],
    ...ownedBy('Secret', 'classified'),
  }),
];

const many = (count: number, kind: string, metadata: object) =>
  Array.from({ length: count }, (_, index) =>
    recordOf(kind, `item-${String(index).padStart(5, '0')}`, metadata),
  );

test('follows the waits to every finalizer that ends them, from any member of the chain', () => {
  for (const uid of ['Widget/top', 'ConfigMap/leaf']) {
    const graph = draw(chain(), { uid });
    expect(edgesOf(graph, 'waits')).toEqual([
      'classified > classified.example.com/hold',
      'classified > leaf',
      'leaf > example.com/drain',
      'top > classified',
    ]);
    expect(edgesOf(graph, 'holds')).toEqual(['classified > foregroundDeletion', 'top > foregroundDeletion']);
    expect(graph.edges.filter(({ type }) => type === 'owns').map(({ controller }) => controller)).toEqual([
      true,
      false,
    ]);
  }
});

test('the owner tree has no waits', () => {
  const graph = draw(chain(), { uid: 'Widget/top', view: 'owners' });
  expect(edgesOf(graph, 'waits')).toEqual([]);
  expect(edgesOf(graph, 'owns')).toEqual(['classified > leaf', 'top > classified']);
});

test('draws every owner, and a ghost for one that was replaced', () => {
  const references = [
    referenceTo('Widget', 'a'),
    referenceTo('Widget', 'b'),
    referenceTo('Widget', 'c', { uid: 'old' }),
  ];
  const owners = ['a', 'b', 'c'].map((name) => recordOf('Widget', name));
  const graph = draw([...owners, recordOf('Secret', 'shared', { ownerReferences: references })], {
    uid: 'Secret/shared',
  });
  expect(edgesOf(graph, 'owns')).toEqual(['a > shared', 'b > shared', 'ghost of c > shared']);
  expect(graph.nodes.find(({ type }) => type === 'ghost')).toMatchObject({ state: 'replaced' });
});

test('a deadlock is drawn as a loop with its cause', () => {
  const pair = [
    recordOf('ConfigMap', 'left', { ...FOREGROUND, ...ownedBy('ConfigMap', 'right') }),
    recordOf('ConfigMap', 'right', { ...FOREGROUND, ...ownedBy('ConfigMap', 'left') }),
  ];
  expect(edgesOf(draw(pair, { uid: 'ConfigMap/left' }), 'waits')).toEqual([
    'left > deadlock',
    'left > right',
    'right > left',
  ]);
});

test('folds 10,000 dependents into a stack that opens page by page, up to the cap', () => {
  const records = [recordOf('Widget', 'top'), ...many(10_000, 'ConfigMap', ownedBy('Widget', 'top'))];
  const folded = draw(records, { uid: 'Widget/top' });
  expect(edgesOf(folded, 'owns')).toEqual(['top > 10000 of ConfigMap']);

  const { id } = folded.nodes[1]!;
  const opened = draw(records, { uid: 'Widget/top', expand: id });
  expect(opened.nodes).toHaveLength(26);
  expect(opened.nodes.at(-1)).toMatchObject({ id, count: 9976, partial: true });

  const capped = draw(records, { uid: 'Widget/top', expand: Array(20).fill(id).join() });
  expect(capped.nodes).toHaveLength(1000);
  expect(capped.truncated).toBe(true);
});

test('the selected object is never folded away', () => {
  const records = [recordOf('Widget', 'top'), ...many(50, 'ConfigMap', ownedBy('Widget', 'top'))];
  expect(edgesOf(draw(records, { uid: 'ConfigMap/item-00031' }), 'owns')).toEqual([
    'top > 49 of ConfigMap',
    'top > item-00031',
  ]);
});

test('a namespace stuck on 10,000 objects shows one of them down to the cause, and stacks the rest', () => {
  const namespace = recordOf('Namespace', 'shop', DELETED, { spec: { finalizers: ['kubernetes'] } });
  const contents = many(10_000, 'Widget', { ...DELETED, finalizers: ['example.com/drain'] });
  expect(edgesOf(draw([namespace, ...contents], { uid: 'Namespace/shop' }), 'waits')).toEqual([
    'item-00000 > example.com/drain',
    'shop > 9999 of Widget',
    'shop > item-00000',
  ]);
});

test('other objects that hang on the same dead finalizer are drawn waiting for it', () => {
  const finalizer = 'workload.kcp.io/syncer-absent';
  const holders = many(12, 'Widget', { ...DELETED, finalizers: [finalizer] });
  expect(edgesOf(draw(holders, { uid: 'Widget/item-00003' }), 'waits')).toEqual([
    `11 of Widget > ${finalizer}`,
    `item-00003 > ${finalizer}`,
  ]);
});

test('an unseen link in a chain is a placeholder without name, UID or finalizers, live or stored', () => {
  const viewer = withoutKind('Secret');
  const query = { uid: 'Widget/top' };
  for (const graph of [draw(chain(), query, viewer), hideNodes(draw(chain(), query), viewer)]) {
    expect(edgesOf(graph, 'waits')).toEqual(['hidden > leaf', 'leaf > example.com/drain', 'top > hidden']);
    expect(JSON.stringify(graph)).not.toMatch(/classified|Secret/);
  }
});

test('unseen dependents are neither drawn nor counted, and an unseen focus has no neighbourhood', () => {
  const records = [recordOf('Widget', 'top'), ...many(9, 'Secret', ownedBy('Widget', 'top'))];
  const { nodes } = draw(records, { uid: 'Widget/top' }, withoutKind('Secret'));
  expect(nodes).toHaveLength(1);
  expect(nodes[0]).toMatchObject({ undrawn: undefined });
  expect(
    neighbourhood(world().diagnosis, { uid: 'Namespace/shop' }, withoutKind('Namespace')),
  ).toBeUndefined();
});
