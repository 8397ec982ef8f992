import type { DiagnosisConfig } from '@/lib/model/diagnosis/config';
import { wantKey } from '@/lib/model/source/source';
import { Memos } from './memos';
import type { Overlay } from './overlay';
import type { GraphView } from './view';

/** All that a rule, a verdict or a finding may read. Time is read only through `passed`. */
export interface Context {
  graph: GraphView;
  memos: Memos;
  config: DiagnosisConfig;
  stuckAfter: number;
  passed(moment: number): boolean;
  keepsLastSeen?: boolean;
  /** More may have passed than `passed` says. That lets a held deletion be a finding, and is no ground for blame. */
  isUndated?: boolean;
  /** In a forecast: the cluster as it is before the action. */
  before?: Context;
}

/** How things stand in an overlay once every grace has run out. It lives for one forecast. */
export function forecastContext(before: Context, overlay: Overlay): Context {
  const now = before.graph.now();
  const memos = new Memos(() => now);
  overlay.subscribe((topic) => memos.invalidate(topic));
  const graph = before.graph.over(overlay, {
    read: (topic) => memos.read(topic),
    // No dry run is sent for what has not happened.
    want(want) {
      if (want.type === 'facts')
        before.memos.get('wants', wantKey(want), () => before.graph.facts(want) !== undefined);
    },
  });
  return {
    graph,
    memos,
    config: before.config,
    stuckAfter: 0,
    passed: (moment) => memos.passed(moment),
    before,
  };
}

/** Watches of different kinds share no order, so a fresh arrival gets this long for its relatives to show. */
export const SETTLE_MS = 3_000;
/** After this, a deletion whose cause cannot clear by itself is stuck. */
const HOPELESS_AFTER_MS = 10_000;
/** How far back a controller's act, or a fight, still counts. */
export const RECENTLY_MS = 10 * 60_000;

export function hopelessAfter({ stuckAfter }: Context): number {
  return Math.min(stuckAfter, HOPELESS_AFTER_MS);
}

/** How long Kubernetes' own controllers may do nothing before that is called a stall. */
export function patience({ stuckAfter }: Context): number {
  return Math.max(stuckAfter, HOPELESS_AFTER_MS);
}

export function hasSettled(context: Context, uid: string): boolean {
  const arrivedAt = context.graph.arrivedAt(uid);
  return arrivedAt === undefined || context.passed(arrivedAt + SETTLE_MS);
}

/** A function of the graph and a key, whose results are kept for as long as what they read is unchanged. */
export function memoized<Value>(
  compute: (context: Context, key: string) => Value,
): (context: Context, key?: string) => Value {
  return (context, key = '') => context.memos.get(compute, key, () => compute(context, key));
}

/**
 * As `memoized`, for a list of candidates that deletions can only shorten. All the orderings of a forecast share the
 * one from before the action, so its reader must look each candidate up again.
 */
export function lookup<Value>(
  compute: (context: Context, key: string) => Value,
): (context: Context, key?: string) => Value {
  const get = memoized(compute);
  return (context, key) => get(context.before ?? context, key);
}

/** As `memoized`, for a Map that is built anew after each change. A reader is disturbed only by its own entry. */
export function entries<Value>(
  build: (context: Context, scope: string) => ReadonlyMap<string, Value>,
): (context: Context, scope: string, key: string) => Value | undefined {
  const all = memoized(build);
  return (context, scope, key) =>
    context.memos.get(all, `${scope} ${key}`, () => all(context, scope).get(key));
}

/** As `memoized`, for a function of a finalizer and the kind that holds it. */
export function perFinalizer<Value>(
  compute: (context: Context, finalizer: string, groupKind: string) => Value,
): typeof compute {
  return (context, finalizer, groupKind) =>
    context.memos.get(compute, `${groupKind} ${finalizer}`, () => compute(context, finalizer, groupKind));
}

export function isoTime(moment: number): string {
  return new Date(moment).toISOString();
}
