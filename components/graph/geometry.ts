export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are its top left corner. */
export interface Rect extends Point {
  width: number;
  height: number;
}

export const right = (rect: Rect): number => rect.x + rect.width;
export const bottom = (rect: Rect): number => rect.y + rect.height;
export const centre = (rect: Rect): Point => ({ x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 });

export function moved<Shape extends Point>(shape: Shape, x: number, y: number): Shape {
  return { ...shape, x: shape.x + x, y: shape.y + y };
}

export function sharesRows(a: Rect, b: Rect, margin = 0): boolean {
  return a.y < bottom(b) + margin && b.y < bottom(a) + margin;
}

export function overlaps(a: Rect, b: Rect, margin = 0): boolean {
  return a.x < right(b) + margin && b.x < right(a) + margin && sharesRows(a, b, margin);
}

export function boundsOf(rects: readonly Rect[], padding = 0): Rect {
  const x = Math.min(...rects.map((rect) => rect.x)) - padding;
  const y = Math.min(...rects.map((rect) => rect.y)) - padding;
  return {
    x,
    y,
    width: Math.max(...rects.map(right)) + padding - x,
    height: Math.max(...rects.map(bottom)) + padding - y,
  };
}
