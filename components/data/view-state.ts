'use client';

import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';
import type { Manager } from '@/lib/model/diagnosis/manager';
import type { MapQuery } from '@/lib/model/diagnosis/owner-map';
import { atSchema } from '@/lib/model/history/past';
import { parseSelector } from '@/lib/model/objects/selector';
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
  'manager',
  'group',
  'open',
  'closed',
  'kinds',
  'labels',
  'trouble',
  'panel',
  'gone',
  'routine',
  'at',
  'hours',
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
  group: undefined,
  gone: undefined,
  routine: undefined,
};

/** What belongs to the map of one namespace or manager. */
const OF_MAP: ViewPatch = { manager: undefined, group: undefined, open: undefined, closed: undefined };
const MAP_FILTER: ViewPatch = { kinds: undefined, labels: undefined, trouble: undefined };

export function toNamespaceMap(ns: string): ViewPatch {
  return { uid: undefined, page: 'map', ns };
}

export function toManagerMap({ id }: Manager): ViewPatch {
  return { uid: undefined, page: 'map', ns: undefined, manager: id };
}

function read(params: URLSearchParams): ViewState {
  return Object.fromEntries(KEYS.flatMap((key) => (params.get(key) ? [[key, params.get(key)]] : [])));
}

/** Only a map and a graph have a past. */
function hasPast({ page, ns, manager, uid }: ViewState): boolean {
  return page === 'map' && (ns ?? manager) !== undefined ? true : uid !== undefined;
}

/** The past moment that is on the screen, if one is. */
function momentOf(state: ViewState): string | undefined {
  return hasPast(state) ? atSchema.safeParse(state.at).data : undefined;
}

/** Cut to what the server takes, so that a mangled link reads as an object that is not there. */
export function graphQueryOf(state: ViewState): Partial<GraphQuery> {
  const { uid, view, expand } = state;
  const at = momentOf(state);
  const { shape } = graphQuerySchema;
  return {
    uid: uid?.slice(0, shape.uid.maxLength ?? undefined),
    at,
    // Waits are not recorded.
    view: at ? 'owners' : shape.view.safeParse(view).data,
    expand: shape.expand.safeParse(expand).data,
  };
}

/** Nothing unless a map is on the screen. A selector that is still being typed filters nothing. */
export function mapQueryOf(state: ViewState): MapQuery | undefined {
  const { page, ns: namespace, manager, open, closed, kinds, labels, trouble } = state;
  if (page !== 'map' || !(namespace ?? manager)) return undefined;
  const drawn = { ...(namespace ? { namespace } : { manager }), open, closed, kinds };
  // Neither labels nor troubles are recorded.
  if (momentOf(state)) return drawn;
  return {
    ...drawn,
    labels: labels && parseSelector(labels) && labels,
    trouble: trouble === undefined ? undefined : true,
  };
}

function searchAfter(state: ViewState, change: ViewPatch): string {
  // On a map, selecting an object leaves the map where it is. A finding opens on its own graph.
  const staysOnMap = state.page === 'map' && change.uid !== undefined && !('finding' in change);
  const isOtherMap = 'manager' in change || ('ns' in change && change.ns !== state.ns);
  const next: ViewState = {
    ...state,
    ...('uid' in change && OF_SELECTION),
    ...(change.gone && state.page !== 'deleted' && { ...OF_SELECTION, uid: undefined, page: 'deleted' }),
    // A finding opens on its cause, whichever panel was open before.
    ...(change.finding && change.finding !== state.finding && { panel: undefined }),
    ...(staysOnMap && { page: 'map' }),
    ...(isOtherMap && OF_MAP),
    ...(isOtherMap && state.page === 'map' && { uid: undefined }),
    ...('kind' in change && { match: undefined }),
    ...change,
  };
  if (next.page !== 'map') Object.assign(next, OF_MAP, MAP_FILTER);
  if (!hasPast(next)) next.at = undefined;
  return `?${new URLSearchParams(KEYS.flatMap((key) => (next[key] ? [[key, next[key]]] : []))).toString()}`;
}

const listeners = new Set<(change: ViewPatch) => void>();

/** Hears where the user asked to go, also when the screen is there already. */
export function onGo(listener: (change: ViewPatch) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/**
 * Next.js hears the History API, so this changes the screen without asking the server for a page. What is drawn trails
 * the URL, so a change that builds on the state is given as a function.
 */
function go(wanted: ViewPatch | ((state: ViewState) => ViewPatch), options?: { replace: boolean }): void {
  const state = read(new URLSearchParams(location.search));
  const change = typeof wanted === 'function' ? wanted(state) : wanted;
  const search = searchAfter(state, change);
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
