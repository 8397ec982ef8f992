import type { GraphEdge, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { bottom, centre, overlaps, type Point, right, sharesRows } from './geometry';
import type { Layout } from './layout';
import { type Box, INDENT, ROW_GAP, SIBLING_GAP } from './tidy-tree';

/** How far a reference runs from the wait beside it. */
const LANE = 14;

export interface Route {
  edge: GraphEdge;
  /** From the source's border to the target's, at right angles. */
  points: Point[];
}

/** A path from its start and then each turn's new coordinate in turn. */
function path(start: Point, first: 'x' | 'y', ...turns: number[]): Point[] {
  const points = [start];
  let [at, axis] = [start, first];
  for (const turn of turns) {
    if (at[axis] !== turn) points.push((at = { ...at, [axis]: turn }));
    axis = axis === 'x' ? 'y' : 'x';
  }
  return points.filter((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    return !before || !after || (before.x !== after.x && before.y !== after.y);
  });
}

/** The ways from one box to another, the most natural first. `shift` keeps parallel edges apart. */
function* ways(
  from: Box,
  to: Box,
  shift: number,
  { isTreeEdge, isReturn }: { isTreeEdge: boolean; isReturn: boolean },
): Generator<Point[]> {
  const [a, b] = [centre(from), centre(to)];
  const foot = { x: a.x + shift, y: bottom(from) };
  const [nearSide, farSide] = b.x > a.x ? [right(from), to.x] : [from.x, right(to)];
  const [startY, endY] = [a.y + shift, b.y + (isReturn ? -shift : shift)];

  if (to.role === 'beside' && to.x > right(from)) {
    yield path({ x: right(from), y: a.y }, 'x', right(from) + 14, b.y, to.x);
  } else if (to.role === 'beside') {
    yield path({ x: to.x - 8, y: bottom(from) }, 'y', b.y, to.x);
  }
  if (to.y >= bottom(from) + INDENT) {
    const buses = [to.y - ROW_GAP / 2, bottom(from) + ROW_GAP / 2].map((y) => y - Math.abs(shift) / 2);
    if (to.role === 'column') {
      for (const bus of buses.toReversed())
        yield path(foot, 'y', bus, to.x - INDENT + shift / 2, b.y - shift / 2, to.x);
    }
    // Each further owner comes in at a place of its own, or their dashes would run together into a solid line.
    const rank = isTreeEdge ? 0 : Math.min(3, Math.ceil(Math.abs(a.x - b.x) / (to.width + SIBLING_GAP)));
    const entry = b.x + Math.sign(a.x - b.x) * rank * 2 * LANE + shift;
    for (const bus of buses) yield path(foot, 'y', bus + (rank * LANE) / 2, entry, to.y);
    if (foot.x < to.x || foot.x > right(to)) yield path(foot, 'y', endY, farSide);
  }
  if (!isReturn && a.x === b.x && bottom(to) < from.y) yield path({ x: foot.x, y: from.y }, 'y', bottom(to));
  if (to.x > right(from) || from.x > right(to)) {
    yield path({ x: nearSide, y: startY }, 'x', (nearSide + farSide) / 2 + shift / 2, endY, farSide);
  }
  if (sharesRows(from, to)) {
    yield path(foot, 'y', Math.max(bottom(from), bottom(to)) + 8, b.x + 3 * LANE, bottom(to));
  }
  const byTheLeft = path({ x: from.x, y: startY }, 'x', Math.min(from.x, to.x) - 22 + shift, endY, to.x);
  const rightmost = Math.max(right(from), right(to)) + 22 - shift;
  const byTheRight = path({ x: right(from), y: startY }, 'x', rightmost, endY, right(to));
  // A column's trunk runs down its left.
  yield* to.role === 'column' ? [byTheRight, byTheLeft] : [byTheLeft, byTheRight];
  yield path(foot, 'y', bottom(from) + 8, right(to) + LANE, endY, right(to));
}

function crossings(points: Point[], layout: Layout): number {
  let count = 0;
  points.forEach((end, index) => {
    const start = points[index - 1] ?? end;
    const [x, y] = [Math.min(start.x, end.x), Math.min(start.y, end.y)];
    const segment = { x, y, width: Math.abs(end.x - start.x), height: Math.abs(end.y - start.y) };
    for (const box of layout.values()) if (overlaps(segment, box)) count += 1;
  });
  return count;
}

/** Each edge takes the first way that passes under no card, or failing that under the fewest. */
export function routeEdges({ nodes, edges }: Neighbourhood, layout: Layout): Route[] {
  const parents = new Map(nodes.map((node) => [node.id, node.parent]));
  const pairs = new Set(edges.map(({ source, target }) => `${source} ${target}`));
  const waits = edges.filter((edge) => edge.type === 'waits');
  const waiters = new Set(waits.map((edge) => edge.source));
  const awaited = new Set(waits.map(({ source, target }) => `${source} ${target}`));

  return edges.flatMap((edge) => {
    const [from, to] = [layout.get(edge.source), layout.get(edge.target)];
    if (!from || !to) return [];
    if (edge.type === 'contains' && awaited.has(`${edge.source} ${edge.target}`)) return [];
    const side = to.role === 'column' || centre(to).x > centre(from).x ? 1 : -1;
    const shift = edge.type !== 'waits' && waiters.has(edge.source) ? side * LANE : 0;
    let best = { points: [] as Point[], crossed: Infinity };
    const role = {
      isTreeEdge: parents.get(edge.target) === edge.source,
      isReturn: pairs.has(`${edge.target} ${edge.source}`),
    };
    for (const points of ways(from, to, shift, role)) {
      const crossed = crossings(points, layout);
      if (crossed < best.crossed) best = { points, crossed };
      if (crossed === 0) break;
    }
    return { edge, points: best.points };
  });
}
