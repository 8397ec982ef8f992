'use client';

import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';
import { type GraphQuery, graphQuerySchema } from '@/lib/model/diagnosis/neighbourhood';

const KEYS = [
  'cluster',
  'ns',
  'tab',
  'show',
  'kind',
  'match',
  'page',
  'filter',
  'finalizer',
  'controller',
  'edge',
  'finding',
  'uid',
  'view',
  'expand',
] as const;

/** What is on the screen. It lives in the URL and nowhere else. */
export type ViewState = Partial<Record<(typeof KEYS)[number], string>>;

/** A key that is present and undefined is cleared. */
export type ViewPatch = ViewState;

/** What belongs to one selection, and so ends with it. */
const OF_SELECTION: ViewPatch = {
  page: undefined,
  filter: undefined,
  finding: undefined,
  finalizer: undefined,
  controller: undefined,
  edge: undefined,
  view: undefined,
  expand: undefined,
};

function read(params: URLSearchParams): ViewState {
  return Object.fromEntries(KEYS.flatMap((key) => (params.get(key) ? [[key, params.get(key)]] : [])));
}

/** Cut to what the server takes, so that a mangled link reads as an object that is not there. */
export function graphQueryOf({ uid, view, expand }: ViewState): Partial<GraphQuery> {
  const { shape } = graphQuerySchema;
  return {
    uid: uid?.slice(0, shape.uid.maxLength ?? undefined),
    view: shape.view.safeParse(view).data,
    expand: shape.expand.safeParse(expand).data,
  };
}

function searchAfter(state: ViewState, change: ViewPatch): string {
  const next: ViewState = {
    ...state,
    ...('uid' in change && OF_SELECTION),
    ...('kind' in change && { match: undefined }),
    ...change,
  };
  return `?${new URLSearchParams(KEYS.flatMap((key) => (next[key] ? [[key, next[key]]] : []))).toString()}`;
}

const listeners = new Set<(change: ViewPatch) => void>();

/** Hears where the user asked to go, also when the screen is there already. */
export function onGo(listener: (change: ViewPatch) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Next.js hears the History API, so this changes the screen without asking the server for a page. */
function go(change: ViewPatch, options?: { replace: boolean }): void {
  const search = searchAfter(read(new URLSearchParams(location.search)), change);
  if (search !== location.search) history[options?.replace ? 'replaceState' : 'pushState'](null, '', search);
  for (const listener of listeners) listener(change);
}

export function useViewState(): { state: ViewState; hrefOf: (change: ViewPatch) => string; go: typeof go } {
  const params = useSearchParams();
  return useMemo(() => {
    const state = read(params);
    return { state, hrefOf: (change) => searchAfter(state, change), go };
  }, [params]);
}
