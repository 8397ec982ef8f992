import type { GraphNode, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { bottom, boundsOf, centre, moved, type Rect, right, sharesRows } from './geometry';
import { isPill, isRoutine, pillText } from './node-words';

export const ROW_GAP = 72;
export const SIBLING_GAP = 28;
/** Between a column's trunk and its cards. */
export const INDENT = 28;
export const PILL_PITCH = 30;
const CARD = { width: 226, height: 56 };
const PILL = { height: 26, padding: 26, icon: 16, perCharacter: 6.7, gap: 32 };
export const COLUMN_GAP = 20;
const MAX_IN_ROW = 3;
const MIN_COLUMN_ROWS = 5;

/** Where a node stands in relation to its parent: in the row below, in a column, at its side, or over it. */
export type Role = 'below' | 'column' | 'beside' | 'above';

/**
 * In an `outline`, all that is off the way to a cause hangs in one indented column, to suit a narrow pane. A number is
 * an outline in which many ways to causes share that many columns.
 */
export type Shape = 'tree' | 'outline' | number;

export interface Box extends Rect {
  role: Role;
}

/** Without an id it only keeps room free for the edges. */
type Piece = Box & { id?: string };

export function sizeOf(node: GraphNode): { width: number; height: number } {
  if (!isPill(node)) return CARD;
  const icon = isRoutine(node) ? 0 : PILL.icon;
  return {
    width: 2 * Math.ceil((pillText(node).length * PILL.perCharacter + PILL.padding + icon) / 2),
    height: PILL.height,
  };
}

/** The nodes that point at their parent, such as a second owner, because the tree reached that parent first. */
function sideOwners({ nodes, edges }: Neighbourhood): Set<string> {
  const parents = new Map(nodes.filter((node) => !node.onPath).map((node) => [node.id, node.parent]));
  const pairs = new Set(edges.map(({ source, target }) => `${source} ${target}`));
  return new Set(
    edges
      .filter(({ source, target }) => parents.get(source) === target && !pairs.has(`${target} ${source}`))
      .map((edge) => edge.source),
  );
}

/** Each block as far left as it can go without touching those before it. */
function sideBySide(blocks: Piece[][]): Piece[][] {
  const placed: Piece[][] = [];
  for (const block of blocks) {
    let shift = 0;
    for (const earlier of placed.flat()) {
      for (const piece of block) {
        if (sharesRows(earlier, piece, COLUMN_GAP))
          shift = Math.max(shift, right(earlier) + SIBLING_GAP - piece.x);
      }
    }
    placed.push(block.map((piece) => moved(piece, shift, 0)));
  }
  return placed;
}

/** Blocks one under another, on a trunk at `x = 0`. */
function inColumn(blocks: Piece[][]): Piece[] {
  let y = 0;
  const pieces = blocks.flatMap((block) => {
    const bounds = boundsOf(block);
    const shifted = block.map((piece) => moved(piece, INDENT - bounds.x, y));
    y += bottom(bounds) + COLUMN_GAP;
    return shifted.map((piece, index): Piece => (index === 0 ? { ...piece, role: 'column' } : piece));
  });
  return [{ x: 0, y: 0, width: 0, height: y - COLUMN_GAP, role: 'column' }, ...pieces];
}

/** Many leaves in one row would shrink the picture. */
function inColumns(
  leaves: Piece[][],
  columns = Math.ceil(leaves.length / Math.max(MIN_COLUMN_ROWS, Math.sqrt(leaves.length * 3))),
): Piece[][] {
  const rows = Math.ceil(leaves.length / columns);
  return Array.from({ length: Math.ceil(leaves.length / rows) }, (_, column) =>
    inColumn(leaves.slice(column * rows, (column + 1) * rows)),
  );
}

/**
 * The tree from the first node, with the way to the first cause as one straight line. A general tidy tree
 * can do neither that nor the columns. Side owners are left out, but for those in an outline's column.
 */
export function tidyTree(graph: Neighbourhood, shape: Shape): Map<string, Box> {
  const aside = sideOwners(graph);
  const childrenOf = Map.groupBy(
    graph.nodes.filter(({ id }) => !aside.has(id)),
    (node) => node.parent,
  );
  const sideOwnersOf = Map.groupBy(
    graph.nodes.filter(({ id }) => aside.has(id)),
    (node) => node.parent,
  );
  const isBeside = (node: GraphNode): boolean => isPill(node) && !node.onPath && !childrenOf.has(node.id);
  const below = (node: GraphNode): GraphNode[] =>
    (childrenOf.get(node.id) ?? []).filter((child) => !isBeside(child));

  /** An outline has no room at the side, so a card's further owners go under it. */
  function withSideOwners(node: GraphNode): Piece[] {
    const block = blockOf(node);
    const top = bottom(boundsOf(block)) + 2 * INDENT;
    const owners = (sideOwnersOf.get(node.id) ?? []).map((owner, index): Piece => {
      const place = { x: block[0]?.x ?? 0, y: top + index * (CARD.height + COLUMN_GAP) };
      return { id: owner.id, role: 'above', ...place, ...sizeOf(owner) };
    });
    return [...block, ...owners];
  }

  function blocksOf(children: GraphNode[]): Piece[][] {
    // Finalizers first, or one would seem to belong to the card over it.
    const offPath = children
      .filter((child) => !child.onPath)
      .sort((a, b) => Number(isPill(b)) - Number(isPill(a)));
    const rowWithout = (folded: GraphNode[]): Piece[][] =>
      children.filter((child) => !folded.includes(child)).map(blockOf);
    if (typeof shape === 'number' && children.length - offPath.length > shape)
      return inColumns(children.map(withSideOwners), shape);
    if (shape !== 'tree' && children.length > 1 && offPath.length > 0)
      return [...rowWithout(offPath), inColumn(offPath.map(withSideOwners))];
    const leaves = offPath.filter((child) => !isPill(child) && below(child).length === 0);
    const folds = leaves.length > 1 && children.length > (children[0]?.onPath ? 2 : MAX_IN_ROW);
    return folds ? [...rowWithout(leaves), ...inColumns(leaves.map(blockOf))] : children.map(blockOf);
  }

  /** Its first piece is the node itself, centred on `x = 0`. */
  function blockOf(node: GraphNode): Piece[] {
    const size = sizeOf(node);
    const self: Piece = { id: node.id, role: 'below', x: -size.width / 2, y: 0, ...size };
    const pills = (childrenOf.get(node.id) ?? []).filter(isBeside);
    const firstPillY = Math.max(0, (size.height - PILL.height - (pills.length - 1) * PILL_PITCH) / 2);
    const head = [
      self,
      ...pills.map((pill, index): Piece => {
        const place = { x: right(self) + PILL.gap, y: firstPillY + index * PILL_PITCH };
        return { id: pill.id, role: 'beside', ...place, ...sizeOf(pill) };
      }),
    ];

    const children = below(node).toSorted((a, b) => Number(b.onPath ?? 0) - Number(a.onPath ?? 0));
    const [first] = children;
    if (!first) return head;
    const blocks = sideBySide(blocksOf(children));

    const anchors = blocks.flatMap(([piece]) => (piece ? centre(piece).x : []));
    const [from, to] = [Math.min(...anchors), Math.max(...anchors)];
    const isIndented = shape !== 'tree' && children.length > 1;
    const axis = first.onPath ? from : isIndented ? -self.x - INDENT : Math.round((from + to) / 2);
    const top = bottom(boundsOf(head)) + ROW_GAP;
    const bus: Piece = { role: 'below', x: from - axis, y: top - ROW_GAP / 2, width: to - from, height: 1 };
    return [...head, bus, ...blocks.flat().map((piece) => moved(piece, -axis, top))];
  }

  const pieces = sideBySide((childrenOf.get(undefined) ?? []).map(blockOf)).flat();
  return new Map(pieces.flatMap(({ id, ...box }) => (id === undefined ? [] : [[id, box]])));
}
