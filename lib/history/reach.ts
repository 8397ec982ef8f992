import type { Span } from '@/lib/model/history/deletion';
import type { Watched } from '@/lib/storage/journal/spans';

/** How far the history can be trusted. */
export interface Reach {
  /** Absent if nothing has been recorded. */
  from?: number;
  /** Present if routine churn has given way sooner than the rest. */
  routineFrom?: number;
  gaps: Span[];
}

export function reachOf(watched: Watched | undefined, unstored: readonly Span[], now: number): Reach {
  const { spans = [], prunedTo = 0, routinePrunedTo = 0 } = watched ?? {};
  const all = [...spans, ...unstored].sort((a, b) => a.from - b.from);
  if (!all[0]) return { gaps: [] };
  const from = Math.max(all[0].from, prunedTo);
  const gaps: Span[] = [];
  let covered = from;
  for (const span of [...all, { from: now, to: now }]) {
    if (span.from > covered) gaps.push({ from: covered, to: span.from });
    covered = Math.max(covered, span.to);
  }
  return { from, routineFrom: routinePrunedTo > from ? routinePrunedTo : undefined, gaps };
}
