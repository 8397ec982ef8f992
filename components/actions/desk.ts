'use client';

import { useSyncExternalStore } from 'react';
import type { Action } from '@/lib/model/action';
import type { Detail } from '@/lib/model/detail';
import type { Result } from '@/lib/model/plan';

/**
 * What `ActionHost` shows. It is kept apart from the buttons that open it, because a button leaves the screen with
 * its object, and progress and results must outlast that.
 */
type Opened =
  | { type: 'confirm'; action: Action }
  | { type: 'adopt'; detail: Detail }
  | { type: 'undo'; result: Result; undo: Action };

let opened: Opened | undefined;
const listeners = new Set<() => void>();

export function putOnDesk(next: Opened | undefined): void {
  opened = next;
  for (const listener of listeners) listener();
}

export function confirmAction(action: Action): void {
  putOnDesk({ type: 'confirm', action });
}

export function clearDesk(): void {
  putOnDesk(undefined);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useDesk(): Opened | undefined {
  return useSyncExternalStore(
    subscribe,
    () => opened,
    () => undefined,
  );
}
