'use client';

import { useSyncExternalStore } from 'react';
import type { Action } from '@/lib/model/actions/action';
import type { Detail } from '@/lib/model/diagnosis/detail';
import type { Goal, Runbook } from '@/lib/model/actions/runbook';
import type { Result } from '@/lib/model/actions/plan';

/**
 * What `ActionHost` shows. It is kept apart from the buttons that open it, because a button leaves the screen with
 * its object, and progress and results must outlast that.
 */
type Opened =
  | { type: 'confirm'; action: Action }
  | { type: 'adopt'; detail: Detail }
  | { type: 'uninstall'; uid: string }
  | { type: 'run'; goal: Goal; runbook: Runbook };

export type Undoable = Result & { undo: Action };

let opened: Opened | undefined;
/** The last adoption that can be taken back. It outlasts the dialogs that are opened meanwhile. */
let undoable: Undoable | undefined;
let turn = 0;
const listeners = new Set<() => void>();

export function openDialog(next: Opened | undefined): void {
  opened = next;
  turn += 1;
  for (const listener of listeners) listener();
}

export function offerUndo(next: Undoable | undefined): void {
  undoable = next;
  for (const listener of listeners) listener();
}

/** Withdraws the offer if this is the action that it offered. */
export function noteDone(action: Action): void {
  if (JSON.stringify(action) === JSON.stringify(undoable?.undo)) offerUndo(undefined);
}

export function confirmAction(action: Action): void {
  openDialog({ type: 'confirm', action });
}

export function closeDialog(): void {
  openDialog(undefined);
}

/** Returns a check that no dialog has been opened or closed since this call. */
export function watchDialog(): () => boolean {
  const marked = turn;
  return () => turn === marked;
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useOpenDialog(): Opened | undefined {
  return useSyncExternalStore(
    subscribe,
    () => opened,
    () => undefined,
  );
}

export function useUndoable(): Undoable | undefined {
  return useSyncExternalStore(
    subscribe,
    () => undoable,
    () => undefined,
  );
}
