'use client';

import { createContext, use } from 'react';
import type { Signals } from '@/lib/model/diagnosis/signals';

type Painted = readonly { uid: string }[];

/** A forecast to show on the graph. */
export interface Painting {
  title: string;
  gone: Painted;
  stuck: Painted;
  uncertain: Painted;
  /** They go once the controllers that are alive have finished. */
  afterwards: Painted;
  /** They go once every hang has been cleared. */
  onceCleared: Painted;
  /** The lists are not whole, so nothing can be said of an object that is in none. */
  cut: boolean;
}

/** What every part of the screen may ask of the whole, live or frozen. */
export interface Workspace {
  cluster: string;
  /** `frozen` is a captured scene, and `past` a live cluster as it was. On neither can anything be done. */
  mode: 'live' | 'dump' | 'sample' | 'frozen' | 'past';
  /** The past moment that is on the screen, captured or not. */
  at?: string;
  /** The server can be asked what has gone from this cluster. */
  hasHistory?: boolean;
  /** The selected object. */
  uid: string | undefined;
  /** The cluster's clock, which stands still in a dump, a captured scene or the past. */
  now: () => number;
  /** The conditions and Events that a frozen scene has kept. */
  signals?: Signals[];
  canOpen: (uid: string) => boolean;
  /** Keeps its identity, so that an effect may depend on it. */
  paint: (painting: Painting | undefined) => void;
  /** The whole graph, whatever part of it is in view. */
  exportPng: () => Promise<Blob>;
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error('useWorkspace needs a live or a frozen workspace around it');
  return workspace;
}

export function useCanAct(): boolean {
  const { mode } = useWorkspace();
  return mode !== 'frozen' && mode !== 'past';
}
