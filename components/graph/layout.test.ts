import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { EPOCH, iso, recordOf, referenceTo, world } from '@/lib/diagnosis/testing/world';
import type { Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { UNRESTRICTED } from '@/lib/model/access/viewer';
import { neighbourhood } from '@/lib/views/neighbourhood';
import { routeEdges } from './edge-routes';
import { centre, overlaps } from './geometry';
import { type Layout, layOut, layOutWithin, zoomToFit } from './layout';
import { isPill } from './node-words';

const KINDS = ['Widget', 'ConfigMap', 'Secret'];
const SIZE = 30;

/** Any object may name any other as its owner: itself, one in a cycle, or one that is not there. */
const objects = fc.array(
  fc.record({
    owners: fc.uniqueArray(fc.oneof(fc.nat(3), fc.nat(SIZE)), { maxLength: 3 }),
    finalizers: fc.subarray([
      'foregroundDeletion',
      'example.com/a',
      'long.example.com/a-name-that-has-to-be-cut-short',
    ]),
    deleted: fc.boolean(),
  }),
  { minLength: 1, maxLength: SIZE, size: 'max' },
);
type Objects = typeof objects extends fc.Arbitrary<infer Value> ? Value : never;

function graphOf(specs: Objects) {
  const { store, diagnosis } = world();
  const kindOf = (index: number) => KINDS[index % KINDS.length]!;
  specs.forEach(({ owners, finalizers, deleted }, index) => {
    const ownerReferences = owners.map((owner) => referenceTo(kindOf(owner), `o${owner}`));
    const deletionTimestamp = deleted ? iso(EPOCH) : undefined;
    store.upsert(recordOf(kindOf(index), `o${index}`, { ownerReferences, finalizers, deletionTimestamp }));
  });
  return neighbourhood(diagnosis, { uid: 'Widget/o0' }, UNRESTRICTED)!;
}

function expectSound(graph: Neighbourhood, layout: Layout) {
  expect([...layout.keys()].sort()).toEqual(graph.nodes.map(({ id }) => id).sort());
  const boxes = [...layout.values()];
  expect(boxes.filter((box, index) => boxes.slice(index + 1).some((other) => overlaps(box, other)))).toEqual(
    [],
  );
  const slanted = routeEdges(graph, layout).filter(({ points }) =>
    points.slice(1).some(({ x, y }, index) => x !== points[index]!.x && y !== points[index]!.y),
  );
  expect(slanted).toEqual([]);
}

const SHAPES = ['tree', 'outline', 2] as const;

test.each(SHAPES)(
  '%s: every node gets a place of its own, and no live change moves a card',
  async (shape) => {
    await fc.assert(
      fc.property(objects, objects, (first, second) => {
        const [before, after] = [graphOf(first), graphOf([...first.slice(0, 8), ...second].slice(0, SIZE))];
        const was = layOut(before, shape);
        const now = layOut(after, shape, was);
        expectSound(before, was);
        expectSound(after, now);
        const kept = after.nodes.filter((node) => !isPill(node) && was.has(node.id));
        expect(kept.map(({ id }) => now.get(id))).toEqual(kept.map(({ id }) => was.get(id)));
      }),
      { seed: 7, numRuns: 200 },
    );
  },
);

test.each(SHAPES)('%s: the way to the cause is one straight line down, whatever hangs beside it', (shape) => {
  const waiting = { finalizers: ['foregroundDeletion'], deleted: true };
  const graph = graphOf([
    { ...waiting, owners: [] },
    { ...waiting, owners: [0] },
    { owners: [1], finalizers: ['example.com/a'], deleted: true },
    ...Array.from({ length: 6 }, () => ({ owners: [2], finalizers: [], deleted: false })),
  ]);
  const layout = layOut(graph, shape);
  const path = graph.nodes.filter(({ onPath }) => onPath).map(({ id }) => centre(layout.get(id)!));
  expect(path.map(({ x }) => x)).toEqual([0, 0, 0, 0]);
  expect(path.map(({ y }) => y)).toEqual(path.map(({ y }) => y).sort((a, b) => a - b));
});

test('a tree that a narrow pane would cut off becomes an outline that fits', () => {
  const ownersOfEach = [[], [0], [0], [0], [1], [1], [2], [3]];
  const graph = graphOf(ownersOfEach.map((owners) => ({ owners, finalizers: [], deleted: false })));
  const pane = (width: number) => ({ x: 0, y: 0, width, height: 600 });
  expect(layOutWithin(graph, pane(1200)).shape).toBe('tree');
  const { shape, layout } = layOutWithin(graph, pane(380));
  expect(shape).toBe('outline');
  expect(zoomToFit(layout, pane(380))).toBeGreaterThan(0.7);
});
