import { type EdgeLabel, type GraphLabel, graphlib, layout, type NodeLabel } from '@dagrejs/dagre';
import type { KindEdge, KindGraph, KindNode } from '@/lib/model/api/summaries';
import { edgeId } from './edge-id';

export const CARD_WIDTH = 176;
export const SHOWN_FINALIZERS = 3;
const CARD_HEIGHT = 48;
const FINALIZER_HEIGHT = 20;
const PORT_GAP = 10;
const LABEL = { width: 36, height: 20 };

export interface Point {
  x: number;
  y: number;
}

/** All that a layout depends on, so that a change of counts moves nothing. */
export interface Shape {
  cards: [groupKind: string, height: number][];
  edges: [owner: string, dependent: string][];
}

export interface Layout {
  width: number;
  height: number;
  /** The top left corner of each kind's card. */
  cards: Map<string, Point>;
  /** By `edgeId`. */
  routes: Map<string, { points: Point[]; label: Point }>;
}

export function heightOf({ finalizers: { length } }: KindNode): number {
  return CARD_HEIGHT + (length === 0 ? 0 : 4 + Math.min(length, SHOWN_FINALIZERS + 1) * FINALIZER_HEIGHT);
}

export function shapeOf({ kinds, edges }: KindGraph): Shape {
  return {
    cards: kinds.map((kind) => [kind.groupKind, heightOf(kind)]),
    edges: edges.map(({ owner, dependent }) => [owner, dependent]),
  };
}

/** The sets of kinds that references join, the largest first, and the kinds that are on no edge. */
export function familiesOf({ kinds, edges }: KindGraph): { families: KindGraph[]; loners: KindNode[] } {
  const graph = new graphlib.Graph<object, object, object>();
  for (const { owner, dependent } of edges) graph.setEdge(owner, dependent);
  const families = graphlib.alg.components(graph).map((members) => ({
    kinds: kinds.filter(({ groupKind }) => members.includes(groupKind)),
    edges: edges.filter(({ owner }: KindEdge) => members.includes(owner)),
  }));
  return {
    families: families.sort((a, b) => b.kinds.length - a.kinds.length),
    loners: kinds.filter(({ groupKind }) => !graph.hasNode(groupKind)),
  };
}

/** Dagre aims each line at the middle of a card. This spreads those of one side along it, in the order of their coming. */
function attach(ends: readonly { card: NodeLabel; end: Point; next: Point }[]): void {
  for (const [{ x = 0, y = 0, height }, ofCard] of Map.groupBy(ends, ({ card }) => card)) {
    for (const [side, alike] of Map.groupBy(ofCard, ({ next }) => (next.x < x ? -1 : 1))) {
      const step = Math.min(PORT_GAP, height / (alike.length + 1));
      for (const [place, { end }] of alike.toSorted((a, b) => a.next.y - b.next.y).entries())
        Object.assign(end, {
          x: x + (side * CARD_WIDTH) / 2,
          y: y + (place - (alike.length - 1) / 2) * step,
        });
    }
  }
}

/** Owners stand to the left of their dependents, as far as loops allow. */
export function layOut({ cards, edges }: Shape): Layout {
  const graph = new graphlib.Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', nodesep: 14, edgesep: 8, ranksep: 36, marginx: 2, marginy: 2 });
  for (const [groupKind, height] of cards) graph.setNode(groupKind, { width: CARD_WIDTH, height });
  for (const [owner, dependent] of edges) graph.setEdge(owner, dependent, { ...LABEL, labelpos: 'c' });
  layout(graph);
  attach(
    edges.flatMap(([owner, dependent]) => {
      const { points = [] } = graph.edge(owner, dependent);
      const [first, second, last, lastButOne] = [0, 1, -1, -2].map((place) => points.at(place));
      if (owner === dependent || !first || !second || !last || !lastButOne) return [];
      return [
        { card: graph.node(owner), end: first, next: second },
        { card: graph.node(dependent), end: last, next: lastButOne },
      ];
    }),
  );
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    cards: new Map(
      cards.map(([groupKind, own]) => {
        const { x = 0, y = 0 } = graph.node(groupKind);
        return [groupKind, { x: x - CARD_WIDTH / 2, y: y - own / 2 }];
      }),
    ),
    routes: new Map(
      edges.map(([owner, dependent]) => {
        const { points = [], x = 0, y = 0 } = graph.edge(owner, dependent);
        return [edgeId({ owner, dependent }), { points, label: { x, y } }];
      }),
    ),
  };
}
