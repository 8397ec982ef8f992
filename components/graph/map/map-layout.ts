import type { MapGroup, MapNode } from '@/lib/model/diagnosis/owner-map';
import { bottom, moved, type Rect, right } from '../geometry';

export const CARD = { width: 188, height: 46 };
/** Between columns, where the lines run. */
const GUTTER = 44;
const ROW_GAP = 12;
export const HEADER_HEIGHT = 35;
export const GROUP_GAP = 14;
/** Around the groups, and inside each. */
export const MARGIN = 20;
const PADDING = 15;
const PITCH = CARD.width + GUTTER;
const TREE_GAP = 20;
const PILL_HEIGHT = 27;

export interface PlacedGroup {
  group: MapGroup;
  y: number;
  height: number;
  /** From its own corner. */
  boxes: Map<string, Rect>;
}

export interface MapLayout {
  groups: PlacedGroup[];
  /** Of every card and every group's header, from the corner of the whole. */
  boxes: Map<string, Rect>;
  /** What it needs, which may be less than the room. */
  width: number;
  height: number;
}

/** Each tree in a band of its own, left to right, with a first child level with its owner. Tiles share rows. */
function placeNodes(nodes: readonly MapNode[], columns: number): { boxes: Map<string, Rect>; foot: number } {
  const childrenOf = Map.groupBy(nodes, ({ parent }) => parent);
  const boxes = new Map<string, Rect>();

  /** Returns the foot of its band. */
  function place(node: MapNode, column: number, y: number): number {
    boxes.set(node.id, { x: PADDING + column * PITCH, y, ...CARD });
    const own = y + CARD.height + (node.type === 'object' && node.finalizers.length > 0 ? PILL_HEIGHT : 0);
    let next = y;
    for (const child of childrenOf.get(node.id) ?? []) next = place(child, column + 1, next) + ROW_GAP;
    return Math.max(own, next - ROW_GAP);
  }

  let [y, foot, column] = [HEADER_HEIGHT, HEADER_HEIGHT - TREE_GAP, columns];
  for (const root of childrenOf.get(undefined) ?? []) {
    if (!root.tile || column >= columns) [y, column] = [foot + TREE_GAP, 0];
    foot = Math.max(foot, place(root, column, y));
    column = root.tile && !childrenOf.has(root.id) ? column + 1 : columns;
  }
  return { boxes, foot };
}

/** It depends on nothing but the groups and the room, so selecting a card cannot move one. */
export function layOutMap(groups: readonly MapGroup[], roomWidth: number): MapLayout {
  const columns = Math.max(1, Math.floor((roomWidth - 2 * (MARGIN + PADDING) + GUTTER) / PITCH));
  const layout: MapLayout = { groups: [], boxes: new Map(), width: 0, height: 0 };
  for (const group of groups) {
    const { boxes, foot } = placeNodes(group.nodes, columns);
    const y = layout.height;
    const height = boxes.size > 0 ? foot + PADDING + 4 : HEADER_HEIGHT;
    layout.groups.push({ group, y, height, boxes });
    layout.boxes.set(group.id, { x: MARGIN + PADDING, y, width: CARD.width, height: HEADER_HEIGHT });
    for (const [id, box] of boxes) {
      layout.boxes.set(id, moved(box, MARGIN, y));
      layout.width = Math.max(layout.width, right(box) + PADDING + 2 * MARGIN);
    }
    layout.height += height + GROUP_GAP;
  }
  return layout;
}

/** From an owner's right to its dependent's left, as an SVG path. */
export function ownerLine(from: Rect, to: Rect): string {
  const [startY, endY] = [from.y + from.height / 2, to.y + to.height / 2];
  if (to.x - from.x === PITCH) return `M${right(from)} ${startY}H${to.x - 14}V${endY}H${to.x}`;
  return `M${right(from)} ${startY}h8V${bottom(to) + ROW_GAP / 2}H${to.x + 24}V${bottom(to)}`;
}

/** From one card to another by the gutters and a gap between rows, and the gutter from which it enters the second. */
export function usageLine(from: Rect, to: Rect): { path: string; lane: number } {
  const sideOf = (box: Rect, isLeft: boolean): [edge: number, lane: number] =>
    isLeft ? [box.x, box.x - GUTTER / 2] : [right(box), right(box) + GUTTER / 2];
  const [[start, firstLane], [end, lane]] = [sideOf(from, to.x < from.x), sideOf(to, to.x > from.x)];
  // Below the middle, where the owners' lines run.
  const [startY, endY] = [bottom(from) - 12, bottom(to) - 12];
  const crossing = to.y > from.y ? to.y - ROW_GAP / 2 : bottom(to) + ROW_GAP / 2;
  const across = firstLane === lane ? '' : `V${crossing}H${lane}`;
  return { path: `M${start} ${startY}H${firstLane}${across}V${endY}H${end}`, lane };
}
