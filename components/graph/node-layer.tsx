import { clsx } from 'clsx';
import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import { qualifiedName } from '@/components/ui/object-link';
import type { GraphNode, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import type { ForecastMark } from './forecast-marks';
import { centre, type Point } from './geometry';
import type { Layout } from './layout';
import { NodeCard } from './node-card';
import { NodePill } from './node-pill';
import { describeRelations, isPill, titleOf } from './node-words';

const DIRECTIONS: Partial<Record<string, Point>> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

/** The nearest node in a direction, with a strong liking for those in line. */
function neighbourOf(layout: Layout, id: string, direction: Point): string | undefined {
  const from = layout.get(id);
  if (!from) return undefined;
  let best: { id?: string; cost: number } = { cost: Infinity };
  for (const [other, box] of layout) {
    const [dx, dy] = [centre(box).x - centre(from).x, centre(box).y - centre(from).y];
    const ahead = dx * direction.x + dy * direction.y;
    const cost = ahead + 2.5 * Math.abs(dx * direction.y + dy * direction.x);
    if (ahead > 0 && cost < best.cost) best = { id: other, cost };
  }
  return best.id;
}

function tooltipOf(node: GraphNode): string {
  if (node.type === 'finalizer') return `${titleOf(node)}, ${node.verdict}`;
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
  const tabStop = [visited, selected, graph.nodes[0]?.id].find((id) => layout.has(id ?? ''));

  const move = (event: KeyboardEvent<HTMLElement>, id: string): void => {
    const direction = DIRECTIONS[event.key];
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = neighbourOf(layout, id, direction) ?? id;
    event.currentTarget.parentElement
      ?.querySelector<HTMLElement>(`[data-node="${CSS.escape(next)}"]`)
      ?.focus();
  };

  return graph.nodes.map((node) => {
    const box = layout.get(node.id);
    if (!box) return null;
    return (
      <button
        key={node.id}
        type="button"
        data-node={node.id}
        tabIndex={node.id === tabStop ? 0 : -1}
        title={tooltipOf(node)}
        aria-label={isPill(node) ? tooltipOf(node) : undefined}
        aria-description={relations.get(node.id)}
        aria-current={node.id === selected}
        className={clsx(
          'group absolute text-left select-none',
          isPill(node) ? 'rounded-full' : 'rounded-[10px]',
        )}
        style={{ left: box.x, top: box.y, width: box.width, height: box.height }}
        // A pointer's click arrives as Cytoscape's tap, which tells it from a drag.
        onClick={(event) => event.detail === 0 && onActivate(node.id)}
        onKeyDown={(event) => move(event, node.id)}
        onFocus={() => {
          setVisited(node.id);
          onFocus(node.id);
        }}
      >
        {isPill(node) ? (
          <NodePill node={node} />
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
