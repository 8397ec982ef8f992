import { clsx } from 'clsx';
import { type ReactNode, useMemo, useState } from 'react';
import { qualifiedName } from '@/components/ui/object-link';
import type { GraphNode, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { moveFocus } from './arrow-keys';
import type { ForecastMark } from './forecast-marks';
import type { Layout } from './layout';
import { NodeCard } from './node-card';
import { NodePill } from './node-pill';
import { describeRelations, isPill, titleOf } from './node-words';

function tooltipOf(node: GraphNode, isPast: boolean): string {
  if (node.type === 'finalizer' && !isPast) return `${titleOf(node)}, ${node.verdict}`;
  return node.type === 'object' ? `${node.object.kind} ${qualifiedName(node.object)}` : titleOf(node);
}

interface NodeLayerProps {
  graph: Neighbourhood;
  layout: Layout;
  selected: string | undefined;
  marks: ReadonlyMap<string, ForecastMark> | undefined;
  canExpand: boolean;
  onActivate: (id: string) => void;
  onFocus: (id: string) => void;
}

/** The nodes as buttons: one stop for the Tab key, arrows within, and each with its edges in words. */
export function NodeLayer({
  graph,
  layout,
  selected,
  marks,
  canExpand,
  onActivate,
  onFocus,
}: NodeLayerProps): ReactNode {
  const relations = useMemo(() => describeRelations(graph), [graph]);
  const [visited, setVisited] = useState<string>();
  const isPast = graph.past !== undefined;
  const tabStop = [visited, selected, graph.nodes[0]?.id].find((id) => layout.has(id ?? ''));

  return graph.nodes.map((node) => {
    const box = layout.get(node.id);
    if (!box) return null;
    return (
      <button
        key={node.id}
        type="button"
        data-node={node.id}
        tabIndex={node.id === tabStop ? 0 : -1}
        title={tooltipOf(node, isPast)}
        aria-label={isPill(node) ? tooltipOf(node, isPast) : undefined}
        aria-description={relations.get(node.id)}
        aria-current={node.id === selected}
        className={clsx(
          'group absolute text-left select-none',
          isPill(node) ? 'rounded-full' : 'rounded-[10px]',
        )}
        style={{ left: box.x, top: box.y, width: box.width, height: box.height }}
        // A pointer's click arrives as Cytoscape's tap, which tells it from a drag.
        onClick={(event) => event.detail === 0 && onActivate(node.id)}
        onKeyDown={(event) => moveFocus(event, layout, node.id)}
        onFocus={() => {
          setVisited(node.id);
          onFocus(node.id);
        }}
      >
        {isPill(node) ? (
          <NodePill node={node} isPast={isPast} />
        ) : (
          <NodeCard
            node={node}
            selected={node.id === selected}
            expandable={canExpand && node.type === 'stack'}
            mark={marks?.get(node.id)}
          />
        )}
      </button>
    );
  });
}
