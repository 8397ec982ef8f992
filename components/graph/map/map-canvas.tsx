import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  type SyntheticEvent,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { useViewState } from '@/components/data/view-state';
import { type Painting, useWorkspace } from '@/components/data/workspace-context';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { OwnerMap } from '@/lib/model/diagnosis/owner-map';
import { moveFocus } from '../arrow-keys';
import { marksOf } from '../forecast-marks';
import type { Picture } from '../graph-canvas';
import { pngOf, rasterise } from '../picture';
import { ZoomControls, zoomFactorOf } from '../zoom-controls';
import { Group } from './map-group';
import { layOutMap, MARGIN } from './map-layout';
import { toggled } from './open-state';
import { UsageLines } from './usage-lines';
import { useDragScroll } from './use-drag-scroll';

const ZOOM = { min: 0.3, legible: 0.7, max: 2 };

function idAt({ target }: SyntheticEvent, role: 'node' | 'toggle'): string | undefined {
  return (target as Element).closest<HTMLElement>(`[data-${role}]`)?.dataset[role];
}

interface MapCanvasProps {
  map: OwnerMap;
  /** Of the selected object. */
  detail: Detail | undefined;
  painting?: Painting;
  tools: ReactNode;
  /** Above the groups. */
  children?: ReactNode;
  pictureRef: Ref<Picture | undefined>;
}

/** A map is far taller than wide, so it scrolls as a page does, which also keeps its place through live changes. */
export function MapCanvas({ map, detail, painting, tools, children, pictureRef }: MapCanvasProps): ReactNode {
  const { uid, mode, canOpen } = useWorkspace();
  const { state, go } = useViewState();
  const pane = useRef<HTMLDivElement>(null);
  const sheet = useRef<HTMLDivElement>(null);
  const activated = useRef<string>(undefined);
  const [room, setRoom] = useState(0);
  const [chosenZoom, setZoom] = useState<number>();
  const [visited, setVisited] = useState<string>();
  const dragging = useDragScroll();
  const layout = useMemo(() => layOutMap(room > 0 ? map.groups : [], room), [map.groups, room]);
  const nodes = useMemo(() => map.groups.flatMap((group) => group.nodes), [map.groups]);
  const marks = useMemo(() => painting && marksOf(nodes, painting), [nodes, painting]);
  // Only at first: after that, nothing but the operator changes it.
  if (chosenZoom === undefined && layout.width > 0)
    setZoom(Math.max(ZOOM.legible, Math.min(1, room / layout.width)));
  const zoom = chosenZoom ?? 1;
  const width = Math.max(layout.width, Math.floor(room / zoom));
  const canToggle = mode !== 'frozen';
  const selected = uid ?? map.groups.find(({ manager }) => manager && manager.id === state.group)?.id;
  const isSelectedDrawn = layout.boxes.has(selected ?? '');

  useLayoutEffect(() => {
    // A pane that is hidden, as on a phone, keeps its last width.
    const observer = new ResizeObserver(() => setRoom((last) => (pane.current?.clientWidth ?? 0) || last));
    if (pane.current) observer.observe(pane.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    // What was chosen on the map stays under the pointer. Anything else is brought whole into view.
    if (!isSelectedDrawn || selected === activated.current) return;
    activated.current = undefined;
    sheet.current
      ?.querySelector('[aria-current=true]')
      ?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [selected, isSelectedDrawn]);
  useImperativeHandle(pictureRef, () => ({
    async png() {
      const element = sheet.current;
      if (!element) throw new Error('No map is on the screen.');
      const area = { x: 0, y: -MARGIN, width, height: layout.height + MARGIN };
      return pngOf(element, (await rasterise(element, area)).cards);
    },
  }));

  const zoomTo = (level: number): void => setZoom(Math.max(ZOOM.min, Math.min(ZOOM.max, level)));
  const fit = (): void => {
    zoomTo(Math.min(1, room / layout.width, (pane.current?.clientHeight ?? 0) / layout.height));
    pane.current?.scrollTo(0, 0);
  };
  const toggle = (id: string): void => {
    const { open } = [...map.groups, ...nodes].find((one) => one.id === id) ?? {};
    if (canToggle && open !== undefined) go((latest) => toggled(latest, id, !open));
  };
  const activate = (id: string): void => {
    const { manager } = map.groups.find((group) => group.id === id) ?? {};
    activated.current = id;
    if (nodes.find((node) => node.id === id)?.type === 'object') {
      if (canOpen(id)) go({ uid: id });
    } else if (map.manager ?? !canToggle) go({ uid: undefined, page: state.page });
    else if (manager) go({ uid: undefined, page: 'map', group: manager.id });
    else toggle(id);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const [id, factor] = [idAt(event, 'node'), zoomFactorOf(event)];
    if (factor) zoomTo(zoom * factor);
    if (id === undefined) return;
    moveFocus(event, layout.boxes, id);
    if (event.key !== ' ' || !(event.target as Element).hasAttribute('aria-expanded')) return;
    event.preventDefault();
    toggle(id);
  };
  const onClick = (event: SyntheticEvent): void => {
    const [handle, id] = [idAt(event, 'toggle'), idAt(event, 'node')];
    const isStack = nodes.some((node) => node.id === id && node.type === 'stack');
    if (handle !== undefined || isStack) toggle(handle ?? id ?? '');
    else if (id !== undefined) activate(id);
  };

  const tabStop = [visited, selected, map.groups[0]?.id].find((id) => layout.boxes.has(id ?? ''));
  return (
    <div className="dotted flex h-full flex-col bg-canvas">
      <div className="flex items-start gap-2 p-3 pb-3.5">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-2">{tools}</div>
        <ZoomControls
          title="Show as much of the map as fits"
          onZoom={(factor) => zoomTo(zoom * factor)}
          onFit={fit}
        />
      </div>
      <div
        ref={pane}
        role="group"
        aria-label={`Map of owner trees${painting ? `, showing the forecast: ${painting.title}` : ''}`}
        aria-description="Arrow keys move between the cards. Enter selects one, and Space opens or closes it."
        className="min-h-0 flex-1 overflow-auto pt-1 pb-16 [scrollbar-gutter:stable]"
        {...{ ...dragging, onKeyDown, onClick }}
        onFocus={(event) => setVisited(idAt(event, 'node'))}
      >
        {children}
        <div
          ref={sheet}
          className="relative cursor-grab select-none"
          style={{ zoom, width, paddingInline: MARGIN }}
        >
          {layout.groups.map((placed) => (
            <Group
              key={placed.group.id}
              {...{ placed, selected, tabStop, canToggle, marks }}
              isPast={map.past !== undefined}
            />
          ))}
          {detail && detail.object.uid === uid && <UsageLines {...{ detail, nodes, layout }} />}
        </div>
      </div>
    </div>
  );
}
