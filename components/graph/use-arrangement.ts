import { useState } from 'react';
import type { Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { essentialsOf, type Layout, layOut, layOutWithin } from './layout';
import type { Canvas } from './canvas';
import type { Shape } from './tidy-tree';

export interface Arrangement {
  graph: Neighbourhood;
  shape: Shape;
  layout: Layout;
  /** What the operator had asked to see. */
  request: string;
  /** The one whose room it was made for. */
  canvas: Canvas | undefined;
  /** A new object whenever the cards were placed afresh, which only the operator brings about. */
  framing: { essentials?: string[] };
}

/** Keeps the cards in their places through live changes, and through selections within one tree. */
export function useArrangement(
  graph: Neighbourhood,
  request: string,
  canvas: Canvas | undefined,
): [Arrangement, tidy: () => void] {
  const afresh = (essentials?: string[]): Arrangement => ({
    // Nothing is drawn before the canvas is there, and its room decides the shape.
    ...(canvas ? layOutWithin(graph, canvas.room()) : { shape: 'tree', layout: new Map() }),
    graph,
    request,
    canvas,
    framing: { essentials },
  });
  const [current, setCurrent] = useState(() => afresh(essentialsOf(graph)));
  const isOtherTree =
    current.graph.focus !== graph.focus && current.graph.nodes[0]?.id !== graph.nodes[0]?.id;
  if (isOtherTree || current.request !== request || current.canvas !== canvas)
    setCurrent(afresh(essentialsOf(graph)));
  else if (current.graph !== graph)
    setCurrent({ ...current, graph, layout: layOut(graph, current.shape, current.layout) });
  return [current, () => setCurrent(afresh())];
}
