import { clsx } from 'clsx';
import { Fragment, type ReactNode, useMemo } from 'react';
import { ViewLink } from '@/components/ui/view-link';
import type { KindEdge, KindGraph } from '@/lib/model/api/summaries';
import { edgeId } from './edge-id';
import { KindCard } from './kind-card';
import { layOut, type Point, type Shape, shapeOf } from './layout';
import { flagsOf, titleOf } from './words';

const SHORT_COUNT = new Intl.NumberFormat('en-US', { notation: 'compact' });
const MARK = 7;
const LEAST_ZOOM = 0.75;

/** The pane's width over the drawing's. Only by way of an angle does every browser divide two lengths. */
function zoomToFit(width: number): string {
  return `clamp(${LEAST_ZOOM}, tan(atan2(100cqw - 50px, ${width}px)), 1)`;
}

/** Stable, so that React calls it only when an edge becomes the current one. */
function bringIntoView(link: HTMLAnchorElement | null): void {
  link?.scrollIntoView({ block: 'nearest', inline: 'center' });
}

/** It leaves and meets each point level, so that it runs straight through its label. */
function pathThrough(points: readonly Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      const middle = before && (before.x + x) / 2;
      return before ? `C${middle} ${before.y} ${middle} ${y} ${x} ${y}` : `M${x} ${y}`;
    })
    .join('');
}

/** Solid if every reference is a controller's. The square at its end is filled if all block, and hollow if some do. */
export function Wire({
  edge,
  points,
  current,
}: {
  edge: Pick<KindEdge, 'count' | 'controller' | 'blocking'>;
  points: Point[];
  current?: boolean;
}): ReactNode {
  const { count, controller, blocking } = edge;
  const { x = 0, y = 0 } = points.at(-1) ?? {};
  const isBackwards = x < (points.at(-2)?.x ?? 0);
  return (
    <g
      className={current ? 'text-accent' : 'text-wire'}
      stroke="currentColor"
      strokeWidth={current ? 2 : 1.5}
    >
      <path d={pathThrough(points)} fill="none" strokeDasharray={controller === count ? undefined : '5 4'} />
      {blocking > 0 && (
        <rect
          x={isBackwards ? x : x - MARK}
          y={y - MARK / 2}
          width={MARK}
          height={MARK}
          className={blocking === count ? 'fill-current' : 'fill-canvas'}
        />
      )}
    </g>
  );
}

/** Kinds that references join, as one drawing. The count on each line is the link to its objects. */
export function Family({ family, selected }: { family: KindGraph; selected: string | undefined }): ReactNode {
  const shape = JSON.stringify(shapeOf(family));
  const { width, height, cards, routes } = useMemo(() => layOut(JSON.parse(shape) as Shape), [shape]);
  const left = (groupKind: string): number => cards.get(groupKind)?.x ?? 0;
  const top = (groupKind: string): number => cards.get(groupKind)?.y ?? 0;
  const kinds = family.kinds.toSorted(
    (a, b) => left(a.groupKind) - left(b.groupKind) || top(a.groupKind) - top(b.groupKind),
  );
  return (
    <div className="max-w-full overflow-x-auto">
      <div className="relative" style={{ width, height, zoom: zoomToFit(width) }}>
        <svg aria-hidden width={width} height={height} className="absolute overflow-visible">
          {family.edges.map((edge) => (
            <Wire
              key={edgeId(edge)}
              edge={edge}
              points={routes.get(edgeId(edge))?.points ?? []}
              current={edgeId(edge) === selected}
            />
          ))}
        </svg>
        {kinds.map((kind) => (
          <Fragment key={kind.groupKind}>
            <KindCard kind={kind} at={cards.get(kind.groupKind)} />
            {family.edges
              .filter(({ owner }) => owner === kind.groupKind)
              .map((edge) => {
                const id = edgeId(edge);
                const { x, y } = routes.get(id)?.label ?? {};
                const words = `${titleOf(edge)}: ${flagsOf(edge)}`;
                return (
                  <ViewLink
                    key={id}
                    ref={id === selected ? bringIntoView : undefined}
                    to={{ edge: id }}
                    aria-label={words}
                    aria-current={id === selected}
                    title={words}
                    style={{ left: x, top: y }}
                    className={clsx(
                      'absolute h-5 min-w-7 -translate-1/2 rounded-full border px-1.5 text-center text-xs leading-[18px] font-semibold tabular-nums',
                      id === selected
                        ? 'border-accent bg-accent text-surface'
                        : 'border-wire bg-surface hover:bg-soft',
                    )}
                  >
                    {SHORT_COUNT.format(edge.count)}
                  </ViewLink>
                );
              })}
          </Fragment>
        ))}
      </div>
    </div>
  );
}
