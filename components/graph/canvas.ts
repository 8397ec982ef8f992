import cytoscape, { type Core, type ElementDefinition } from 'cytoscape';
import { onThemeChange } from '@/components/ui/theme';
import type { Route } from './edge-routes';
import { edgeElement, stylesheet } from './edge-styles';
import { bottom, boundsOf, centre, overlaps, type Rect, right } from './geometry';
import { type Layout, zoomToFit } from './layout';
import { pngOf, rasterise } from './picture';

/** A binary `step`, so that the browser places the cards without rounding errors. */
const ZOOM = { min: 0.1, legible: 0.62, max: 2.5, step: 1 / 256 };
/** What the toolbar and the legend cover. */
const MARGIN = { top: 68, bottom: 64, side: 28 };
/** Our own event, for a layout that has been applied. */
const SHOWN = 'shown';
const PNG_PADDING = 48;

/**
 * Cytoscape draws the edges and handles pan, zoom and taps. The cards are HTML in `layer`, which follows
 * its viewport, so their text is crisp at any zoom and they take the keyboard's focus.
 */
export class Canvas {
  readonly layer = document.createElement('div');
  private readonly cy: Core;
  private readonly stopWatchingTheme: () => void;
  private layout: Layout = new Map();
  /** A framing that was asked for while the pane was hidden, as on a phone. */
  private owedFrame?: () => void;

  constructor(private readonly container: HTMLElement) {
    this.cy = cytoscape({
      container,
      style: stylesheet(container),
      minZoom: ZOOM.min,
      maxZoom: ZOOM.max,
      boxSelectionEnabled: false,
      autounselectify: true,
    });
    this.layer.className = 'absolute top-0 left-0 z-1 origin-top-left';
    container.append(this.layer);
    this.cy.on('viewport', () => {
      const { x, y } = this.cy.pan();
      this.layer.style.transform = `translate(${x}px, ${y}px) scale(${this.cy.zoom()})`;
    });
    this.cy.on('resize', () => this.owedFrame?.());
    this.stopWatchingTheme = onThemeChange(() => this.cy.style(stylesheet(container)));
  }

  onTap(listener: (id: string) => void): () => void {
    const handler = (event: cytoscape.EventObjectNode): void => listener(event.target.id());
    this.cy.on('tap', 'node', handler);
    return () => this.cy.off('tap', 'node', handler);
  }

  onViewChange(listener: () => void): () => void {
    const events = `viewport resize ${SHOWN}`;
    this.cy.on(events, listener);
    return () => this.cy.off(events, listener);
  }

  countOutOfView(): number {
    const room = this.room();
    return [...this.layout.values()].filter((box) => !overlaps(this.inPane(box), room)).length;
  }

  /** Applies the difference, and leaves the viewport alone. */
  show(layout: Layout, routes: Route[]): void {
    this.layout = layout;
    const elements: ElementDefinition[] = [
      ...[...layout].map(([id, box]) => ({
        data: { id, width: box.width, height: box.height },
        position: centre(box),
        grabbable: false,
        pannable: true,
      })),
      ...routes.map((route) => edgeElement(route, layout)),
    ];
    const wanted = new Set(elements.map(({ data }) => data.id));
    this.cy.batch(() => {
      this.cy.remove(this.cy.elements().filter((element) => !wanted.has(element.id())));
      this.cy.nodes().forEach((node) => {
        const box = layout.get(node.id());
        if (box) node.position(centre(box));
      });
      this.cy.add(elements.filter(({ data }) => this.cy.getElementById(data.id ?? '').empty()));
    });
    this.cy.emit(SHOWN);
  }

  /** Shows everything if that leaves it legible, or if no `essentials` are given; and otherwise at least those. */
  frame(essentials?: readonly string[]): void {
    this.owedFrame = undefined;
    if (this.container.clientWidth === 0) {
      this.owedFrame = () => this.frame(essentials);
      return;
    }
    if (this.layout.size === 0) return;
    const [room, all] = [this.room(), boundsOf([...this.layout.values()])];
    const kept = new Map([...this.layout].filter(([id]) => essentials?.includes(id)));
    const core = kept.size > 0 ? kept : this.layout;
    const fitting = (layout: Layout): number => Math.floor(zoomToFit(layout, room) / ZOOM.step) * ZOOM.step;
    const zoom = Math.max(fitting(this.layout), Math.min(ZOOM.legible, fitting(core)), ZOOM.min);
    const subject = centre(boundsOf([...core.values()]));
    const pan = (axis: 'x' | 'y', size: 'width' | 'height', share: number): number => {
      const spare = room[size] - all[size] * zoom;
      const flush = room[axis] - all[axis] * zoom;
      const centred = centre(room)[axis] - subject[axis] * zoom;
      return Math.round(
        spare >= 0 ? flush + spare * share : Math.min(flush, Math.max(flush + spare, centred)),
      );
    };
    // High rather than central, since chains grow downwards.
    this.cy.viewport({ zoom, pan: { x: pan('x', 'width', 0.5), y: pan('y', 'height', 0.25) } });
  }

  /** Pans as little as it takes to bring a node into view. */
  reveal(id: string): void {
    const box = this.layout.get(id);
    if (!box || this.container.clientWidth === 0) return;
    const [room, shown] = [this.room(), this.inPane(box)];
    this.cy.panBy({
      x: Math.round(Math.max(room.x - shown.x, Math.min(0, right(room) - right(shown)))),
      y: Math.round(Math.max(room.y - shown.y, Math.min(0, bottom(room) - bottom(shown)))),
    });
  }

  zoomBy(factor: number): void {
    this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition: centre(this.room()) });
  }

  async png(): Promise<Blob> {
    const area = boundsOf([...this.layout.values()], PNG_PADDING);
    const { cards, scale } = await rasterise(this.layer, area);
    const drawn = this.cy.elements().boundingBox();
    const edges = await createImageBitmap(await this.cy.png({ full: true, scale, output: 'blob-promise' }));
    return pngOf(this.container, cards, (context) =>
      context.drawImage(
        edges,
        (drawn.x1 - area.x) * scale,
        (drawn.y1 - area.y) * scale,
        drawn.w * scale,
        drawn.h * scale,
      ),
    );
  }

  destroy(): void {
    this.stopWatchingTheme();
    this.cy.destroy();
  }

  /** What the cards have of the pane. A hidden pane will fill the window when it is shown. */
  room(): Rect {
    const { clientWidth, clientHeight } =
      this.container.clientWidth > 0 ? this.container : document.documentElement;
    return {
      x: MARGIN.side,
      y: MARGIN.top,
      width: clientWidth - 2 * MARGIN.side,
      height: clientHeight - MARGIN.top - MARGIN.bottom,
    };
  }

  private inPane({ x, y, width, height }: Rect): Rect {
    const [zoom, pan] = [this.cy.zoom(), this.cy.pan()];
    return { x: x * zoom + pan.x, y: y * zoom + pan.y, width: width * zoom, height: height * zoom };
  }
}
