import type { EdgeDefinition, StylesheetJson } from 'cytoscape';
import type { Route } from './edge-routes';
import { centre, type Point } from './geometry';
import type { Layout } from './layout';
import { isFlawed } from './node-words';

/** A canvas cannot read a CSS variable, so the browser resolves it on an element first. */
export function themeColour(within: HTMLElement, token: string): string {
  const probe = within.appendChild(document.createElement('span'));
  probe.style.color = `var(--color-${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

export function stylesheet(within: HTMLElement): StylesheetJson {
  const coloured = (token: string): object => {
    const colour = themeColour(within, token);
    return { 'line-color': colour, 'target-arrow-color': colour };
  };
  const dashed = (...pattern: number[]): object => ({ 'line-style': 'dashed', 'line-dash-pattern': pattern });
  return [
    { selector: 'core', style: { 'active-bg-opacity': 0 } },
    {
      selector: 'node',
      style: {
        shape: 'rectangle',
        width: 'data(width)',
        height: 'data(height)',
        'background-opacity': 0,
        'overlay-opacity': 0,
      },
    },
    { selector: 'edge', style: { width: 1.5, events: 'no', 'curve-style': 'straight', ...coloured('wire') } },
    { selector: 'edge[from]', style: { 'source-endpoint': 'data(from)', 'target-endpoint': 'data(to)' } },
    {
      selector: 'edge[weights]',
      style: {
        'curve-style': 'round-segments',
        'edge-distances': 'endpoints',
        'segment-weights': 'data(weights)',
        'segment-distances': 'data(distances)',
        'segment-radii': 7,
      },
    },
    {
      selector: 'edge:loop',
      style: {
        'curve-style': 'bezier',
        'loop-direction': '-90deg',
        'loop-sweep': '-16deg',
        'control-point-step-size': 118,
      },
    },
    { selector: 'edge[type="owns"][!controller]', style: dashed(5, 4) },
    { selector: 'edge[?blockOwnerDeletion]', style: { 'target-arrow-shape': 'square', 'arrow-scale': 0.75 } },
    { selector: 'edge[?flawed], edge[type="lost"]', style: coloured('warn-solid') },
    { selector: 'edge[type="lost"], edge[type="handled-by"]', style: dashed(2, 4) },
    { selector: 'edge[type="holds"], edge[type="contains"]', style: coloured('edge') },
    {
      selector: 'edge[type="waits"]',
      style: {
        width: 2,
        'z-index': 1,
        'target-arrow-shape': 'triangle',
        'arrow-scale': 1.15,
        ...coloured('bad-solid'),
      },
    },
  ] as StylesheetJson;
}

/** Cytoscape takes each bend as a share of the way between the ends, and a distance to the side of it. */
function bendsOf(points: Point[], start: Point, end: Point): object {
  const bends = points.slice(1, -1).map(({ x, y }) => ({ x: x - start.x, y: y - start.y }));
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const length = Math.hypot(dx, dy);
  return bends.length === 0 || length === 0
    ? {}
    : {
        weights: bends.map(({ x, y }) => (x * dx + y * dy) / length ** 2),
        distances: bends.map(({ x, y }) => (y * dx - x * dy) / length),
      };
}

/** Its id covers its whole course, so an edge that changes is replaced and any other is left alone. */
export function edgeElement({ edge, points }: Route, layout: Layout): EdgeDefinition {
  const [start, end, source, target] = [
    points[0],
    points.at(-1),
    layout.get(edge.source),
    layout.get(edge.target),
  ];
  const offset = (point: Point, from: Point): string => `${point.x - from.x}px ${point.y - from.y}px`;
  const course = start &&
    end &&
    source &&
    target &&
    source !== target && {
      from: offset(start, centre(source)),
      to: offset(end, centre(target)),
      ...bendsOf(points, start, end),
    };
  return { data: { ...edge, ...course, flawed: isFlawed(edge), id: JSON.stringify([edge, points]) } };
}
