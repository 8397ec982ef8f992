import { type ReactNode, useCallback, useSyncExternalStore } from 'react';
import type { Canvas } from './canvas';

/** Live changes never move the viewport, so what they add may land where nobody is looking. */
export function OutOfView({ canvas }: { canvas: Canvas }): ReactNode {
  const count = useSyncExternalStore(
    useCallback((listener: () => void) => canvas.onViewChange(listener), [canvas]),
    () => canvas.countOutOfView(),
  );
  if (count === 0) return null;
  return (
    <p className="ml-auto w-fit rounded-lg border bg-surface px-2.5 py-1 text-xs text-body">
      {count} more out of view. <b className="font-semibold">Fit</b> shows all.
    </p>
  );
}
