'use client';

import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  useCallback,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useState,
} from 'react';
import { createPortal } from 'react-dom';
import { useViewState } from '@/components/data/view-state';
import { type Painting, useWorkspace } from '@/components/data/workspace-context';
import { Notice } from '@/components/ui/notice';
import type { Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { routeEdges } from './edge-routes';
import { marksOf } from './forecast-marks';
import { Legend } from './legend';
import { NodeLayer } from './node-layer';
import { OutOfView } from './out-of-view';
import { Canvas } from './canvas';
import { useArrangement } from './use-arrangement';
import { ZoomControls, zoomFactorOf } from './zoom-controls';

export type Picture = Pick<Canvas, 'png'>;

interface GraphCanvasProps {
  graph: Neighbourhood;
  /** The view and the open stacks that `graph` answers. When this changes, the cards are placed afresh. */
  request?: string;
  painting?: Painting;
  /** Controls for the top left corner. */
  tools?: ReactNode;
  pictureRef: Ref<Picture | undefined>;
}

export function GraphCanvas({
  graph: latest,
  request = '',
  painting,
  tools,
  pictureRef,
}: GraphCanvasProps): ReactNode {
  const { uid, mode, canOpen } = useWorkspace();
  const { state, go } = useViewState();
  const [canvas, setCanvas] = useState<Canvas>();
  const [{ graph, layout, framing }, tidy] = useArrangement(latest, request, canvas);
  const marks = useMemo(() => painting && marksOf(graph.nodes, painting), [graph, painting]);

  const mount = useCallback((container: HTMLDivElement) => {
    const mounted = new Canvas(container);
    setCanvas(mounted);
    return () => mounted.destroy();
  }, []);

  const activate = (id: string): void => {
    const node = graph.nodes.find((other) => other.id === id);
    const { view, expand, finding } = state;
    if (node?.type === 'stack') {
      if (mode !== 'frozen') go({ expand: expand ? `${expand},${id}` : id });
    } else if (node?.type === 'object') {
      if (canOpen(id)) go({ uid: id, view, expand, finding });
    } else if (node?.parent !== undefined && node.type !== 'hidden') {
      // A finalizer, a cause or a ghost is explained with the object that it belongs to.
      activate(node.parent);
    }
  };
  const onTap = useEffectEvent(activate);

  const zoomByKey = (event: KeyboardEvent): void => {
    const factor = zoomFactorOf(event);
    if (factor && canvas?.layer.contains(event.target as Node)) canvas.zoomBy(factor);
  };

  useImperativeHandle(pictureRef, () => canvas, [canvas]);
  useEffect(() => canvas?.onTap((id) => onTap(id)), [canvas]);
  useLayoutEffect(() => canvas?.show(layout, routeEdges(graph, layout)), [canvas, graph, layout]);
  useLayoutEffect(() => canvas?.frame(framing.essentials), [canvas, framing]);
  useLayoutEffect(() => canvas?.reveal(graph.focus), [canvas, graph.focus]);

  return (
    <div className="dotted relative h-full overflow-clip bg-canvas" onKeyDown={zoomByKey}>
      <div className="pointer-events-none absolute inset-x-3 top-3 z-2 space-y-2">
        <div className="flex items-start gap-2 *:pointer-events-auto">
          {tools}
          <div className="ml-auto flex items-end gap-2 @max-xl:flex-col-reverse">
            <ZoomControls
              title="Tidy the cards and show them all"
              onZoom={(factor) => canvas?.zoomBy(factor)}
              onFit={tidy}
            />
          </div>
        </div>
        {graph.truncated && (
          <Notice tone="warn" className="w-fit text-sm">
            This is as much as can be drawn. Select a card or search to see the rest.
          </Notice>
        )}
      </div>
      <div
        ref={mount}
        role="group"
        aria-label={`Graph of owners, finalizers and waits${painting ? `, showing the forecast: ${painting.title}` : ''}`}
        aria-description="Arrow keys move between the nodes, and Enter opens one. Plus and minus zoom."
        className="relative h-full cursor-grab touch-none"
      />
      {canvas &&
        createPortal(
          <NodeLayer
            graph={graph}
            layout={layout}
            selected={uid}
            marks={marks}
            canExpand={mode !== 'frozen'}
            onActivate={activate}
            onFocus={(id) => canvas.reveal(id)}
          />,
          canvas.layer,
        )}
      <div className="pointer-events-none absolute inset-x-3 bottom-2.5 z-2 space-y-1.5">
        {canvas && <OutOfView canvas={canvas} />}
        <Legend edges={graph.edges} />
      </div>
    </div>
  );
}
