import type { GraphNode, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { bottom, boundsOf, centre, moved, overlaps, type Rect, right } from './geometry';
import { isPill } from './node-words';
import {
  type Box,
  COLUMN_GAP,
  INDENT,
  PILL_PITCH,
  ROW_GAP,
  type Shape,
  SIBLING_GAP,
  sizeOf,
  tidyTree,
} from './tidy-tree';

export type Layout = ReadonlyMap<string, Box>;

const CLEARANCE = 3;
const PLACES_COMPARED = 4;
/** A tree is easier to read, so it is kept while it needs no less zoom than this. */
const COMFORTABLE_ZOOM = 0.7;
const WORTHWHILE_GAIN = 1.1;
const NARROWER: Shape[] = ['outline', 4, 3, 2];

function obstacleTo(box: Box, placed: Layout): Box | undefined {
  for (const other of placed.values()) if (overlaps(box, other, CLEARANCE)) return other;
  return undefined;
}

/** The nearest free place to the right, or further down a column, though not into a less indented branch. */
function freePlace(wanted: Box, placed: Layout): Box {
  let box = wanted;
  for (let other = obstacleTo(box, placed); other; other = obstacleTo(box, placed)) {
    box =
      box.role === 'column' && other.x >= box.x
        ? { ...box, y: bottom(other) + COLUMN_GAP }
        : { ...box, x: right(other) + SIBLING_GAP };
  }
  return box;
}

/** A second owner goes over its dependent, to either side in turn; or, from a column, under or next to it. */
function* placesAside(node: GraphNode, dependent: Box): Generator<Box> {
  const size = sizeOf(node);
  const over: Box = {
    role: 'above',
    x: centre(dependent).x - size.width / 2,
    y: dependent.y - ROW_GAP - size.height,
    ...size,
  };
  if (dependent.role === 'column') {
    yield { ...over, y: bottom(dependent) + 2 * INDENT };
    yield { ...over, x: right(dependent) + 2 * INDENT, y: dependent.y };
  }
  // To the right of a finalizer run the lines to its holder's dependents.
  const columns = dependent.height < size.height ? [0, -1, -2, 1, 2] : [0, 1, -1, 2, -2];
  for (let row = 0; ; row += 1) {
    for (const column of columns) {
      yield moved(over, column * (size.width + SIBLING_GAP), -row * (size.height + ROW_GAP / 2));
    }
  }
}

/** The first free one or, in an outline, the one of the first few that widens the picture least. */
function placeAside(node: GraphNode, dependent: Box, placed: Layout, shape: Shape): Box | undefined {
  const free = placesAside(node, dependent).filter((box) => !obstacleTo(box, placed));
  if (shape === 'tree') return free.next().value;
  const picture = boundsOf([...placed.values()]);
  const widthWith = (box: Box): number => boundsOf([picture, box]).width;
  return free.take(PLACES_COMPARED).reduce((best, box) => (widthWith(box) < widthWith(best) ? box : best));
}

/** A finalizer that arrives after its holder got a neighbour goes under the holder's corner. */
function tuckedUnder(pill: Box, holder: Box, placed: Layout): Box {
  const tucked = { ...pill, x: centre(holder).x + 16, y: bottom(holder) + 6 };
  return [pill, tucked, moved(tucked, 0, PILL_PITCH)].find((box) => !obstacleTo(box, placed)) ?? pill;
}

/** Where each node goes. A card that was in `previous` stays where it was, and the new ones make do. */
export function layOut(graph: Neighbourhood, shape: Shape, previous: Layout = new Map()): Layout {
  const tidy = tidyTree(graph, shape);
  const placed = new Map<string, Box>();
  /** How far the kept cards are from where a fresh start would put them, for a new root to follow. */
  let drift: { x: number; y: number } | undefined;
  for (const node of graph.nodes) {
    const [was, ideal] = [previous.get(node.id), tidy.get(node.id)];
    if (!was || isPill(node)) continue;
    placed.set(node.id, was);
    drift ??= ideal && { x: was.x - ideal.x, y: was.y - ideal.y };
  }

  const waiting = graph.nodes.filter(({ id }) => !placed.has(id));
  for (const node of waiting.toSorted((a, b) => Number(tidy.has(b.id)) - Number(tidy.has(a.id)))) {
    const [parent, idealParent] = [placed.get(node.parent ?? ''), tidy.get(node.parent ?? '')];
    const ideal = tidy.get(node.id);
    let wanted: Box | undefined;
    if (!ideal) wanted = parent && placeAside(node, parent, placed, shape);
    else if (parent && idealParent) wanted = moved(ideal, parent.x - idealParent.x, parent.y - idealParent.y);
    else wanted = moved(ideal, drift?.x ?? 0, drift?.y ?? 0);
    if (!wanted) continue;
    if (parent && wanted.role === 'beside') wanted = tuckedUnder(wanted, parent, placed);
    placed.set(node.id, freePlace(wanted, placed));
  }
  return placed;
}

export function zoomToFit(layout: Layout, room: Rect): number {
  const { width, height } = boundsOf([...layout.values()]);
  return Math.min(1, room.width / width, room.height / height);
}

/** A fresh layout, in the shape that suits the room. Each shape is harder to read than the last, and must gain by it. */
export function layOutWithin(graph: Neighbourhood, room: Rect): { shape: Shape; layout: Layout } {
  let best: { shape: Shape; layout: Layout } = { shape: 'tree', layout: layOut(graph, 'tree') };
  for (const shape of graph.view === 'why' ? NARROWER : NARROWER.slice(0, 1)) {
    const zoom = zoomToFit(best.layout, room);
    if (zoom >= COMFORTABLE_ZOOM) break;
    const layout = layOut(graph, shape);
    if (zoomToFit(layout, room) > WORTHWHILE_GAIN * zoom) best = { shape, layout };
  }
  return best;
}

/** The nodes that must be in view when a graph opens: the focus, and each way to a cause up to its controller. */
export function essentialsOf({ focus, nodes, edges }: Neighbourhood): string[] {
  const onPath = new Set(nodes.flatMap(({ id, onPath: isOnPath }) => (isOnPath ? id : [])));
  const ends = edges.filter(
    ({ type, source }) => type === 'waits' || (type === 'handled-by' && onPath.has(source)),
  );
  return [focus, ...onPath, ...ends.map(({ target }) => target)];
}
