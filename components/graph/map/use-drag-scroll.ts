import { type DOMAttributes, useRef } from 'react';

/** A press that moves further than this is no click. */
const SLOP = 5;

/** Handlers by which a mouse drags a scrolling box, as a finger does by itself. */
export function useDragScroll(): DOMAttributes<HTMLElement> {
  const drag = useRef<{ x: number; y: number; left: number; top: number; hasMoved: boolean }>(undefined);
  return {
    onPointerDown({ pointerType, button, clientX: x, clientY: y, currentTarget, target }) {
      // A press on the box itself may be on its scroll bar.
      const isDrag = pointerType === 'mouse' && button === 0 && target !== currentTarget;
      const { scrollLeft: left, scrollTop: top } = currentTarget;
      drag.current = isDrag ? { x, y, left, top, hasMoved: false } : undefined;
    },
    onPointerMove({ buttons, clientX, clientY, currentTarget, pointerId }) {
      const start = drag.current;
      if (!start || buttons !== 1) return;
      const [dx, dy] = [clientX - start.x, clientY - start.y];
      start.hasMoved ||= Math.hypot(dx, dy) > SLOP;
      if (!start.hasMoved) return;
      // With the pointer captured, the click that ends the drag goes to the box and not to a card.
      currentTarget.setPointerCapture(pointerId);
      currentTarget.scrollTo(start.left - dx, start.top - dy);
    },
  };
}
