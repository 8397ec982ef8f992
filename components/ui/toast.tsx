'use client';

import { type ReactNode, useSyncExternalStore } from 'react';

const SHOWN_MS = 6000;

let current: { message: ReactNode } | undefined;
const listeners = new Set<() => void>();

function show(next: typeof current): void {
  current = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Says that something worked, even if the control that did it has left the screen. */
export function toast(message: ReactNode): void {
  const shown = { message };
  show(shown);
  setTimeout(() => current === shown && show(undefined), SHOWN_MS);
}

export function Toasts(): ReactNode {
  const shown = useSyncExternalStore(
    subscribe,
    () => current,
    () => undefined,
  );
  return (
    // Clear of the side panes, where it would cover the next button, and of the graph's notes and strip.
    <div
      aria-live="polite"
      className="pointer-events-none fixed inset-x-3 bottom-40 z-50 flex justify-center lg:mr-(--details-pane) lg:ml-(--list-pane)"
    >
      {shown && (
        <div className="max-w-lg rounded-lg bg-ink px-3.5 py-2 wrap-anywhere text-surface shadow-lg">
          {shown.message}
        </div>
      )}
    </div>
  );
}
