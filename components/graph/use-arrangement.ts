import { useState } from 'react';
import type { Neighbourhood } from '@/lib/model/neighbourhood';
import { type Layout, layOut } from './layout';

export interface Arrangement {
  graph: Neighbourhood;
  layout: Layout;
  /** What the operator had asked to see. */
  request: string;
  /** A new object whenever the cards were placed afresh, which only the operator brings about. */
  framing: { focus?: string };
}

function afresh(graph: Neighbourhood, request: string, focus?: string): Arrangement {
  return { graph, request, layout: layOut(graph), framing: { focus } };
}

/** Keeps the cards in their places through live changes, and through selections within one tree. */
export function useArrangement(graph: Neighbourhood, request: string): [Arrangement, tidy: () => void] {
  const [current, setCurrent] = useState(() => afresh(graph, request, graph.focus));
  if (current.graph !== graph || current.request !== request) {
    const isOtherTree =
      current.graph.focus !== graph.focus && current.graph.nodes[0]?.id !== graph.nodes[0]?.id;
    setCurrent(
      isOtherTree || current.request !== request
        ? afresh(graph, request, graph.focus)
        : { ...current, graph, layout: layOut(graph, current.layout) },
    );
  }
  return [current, () => setCurrent(afresh(graph, request))];
}
