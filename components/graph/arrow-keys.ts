import type { KeyboardEvent } from 'react';
import { centre, type Point, type Rect } from './geometry';

type Boxes = ReadonlyMap<string, Rect>;

const DIRECTIONS: Partial<Record<string, Point>> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

/** The nearest node in a direction, with a strong liking for those in line. */
function neighbourOf(layout: Boxes, id: string, direction: Point): string | undefined {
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

/** On an arrow key, moves the focus from the node `id` to its neighbour in the same picture. */
export function moveFocus(event: KeyboardEvent<HTMLElement>, layout: Boxes, id: string): void {
  const direction = DIRECTIONS[event.key];
  if (!direction || event.altKey || event.metaKey) return;
  event.preventDefault();
  const next = neighbourOf(layout, id, direction) ?? id;
  event.currentTarget
    .closest('[data-centre]')
    ?.querySelector<HTMLElement>(`[data-node="${CSS.escape(next)}"]`)
    ?.focus();
}
