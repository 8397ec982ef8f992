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
let turn = 0;
const listeners = new Set<() => void>();

export function putOnDesk(next: Opened | undefined): void {
  opened = next;
  turn += 1;
  for (const listener of listeners) listener();
}

export function confirmAction(action: Action): void {
  putOnDesk({ type: 'confirm', action });
}

export function clearDesk(): void {
  putOnDesk(undefined);
}

/** Tells later whether the desk is still as it is now: neither used for something else nor cleared since. */
export function markDesk(): () => boolean {
  const marked = turn;
  return () => turn === marked;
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
