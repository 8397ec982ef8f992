import { setImmediate as nextTurn } from 'node:timers/promises';
import { isoTime } from '@/lib/graph/context';
import type { Viewer } from '@/lib/model/access/viewer';
import type { Timeline } from '@/lib/model/history/cascade';
import type { Span } from '@/lib/model/history/deletion';
import type { DeletionReader } from '@/lib/storage/journal/reader';
import { standInFor } from './cascades';
import type { Reach } from './reach';

const BUCKETS = 48;
const HOUR_MS = 3_600_000;

interface Asked {
  now: number;
  hours?: number;
  namespace?: string;
  viewer: Viewer;
}

function isoSpan({ from, to }: Span): Pick<Timeline, 'from' | 'to'> {
  return { from: isoTime(from), to: isoTime(to) };
}

/** The buckets keep their edges as time passes, so that the strip does not flicker. */
export async function timelineOf(
  reader: DeletionReader | undefined,
  reach: Reach,
  { now, namespace, viewer, ...asked }: Asked,
): Promise<Omit<Timeline, 'hasAuditEvents'>> {
  const hours = asked.hours ?? (now - (reach.from ?? now) < HOUR_MS ? 1 : 24);
  const step = (hours * HOUR_MS) / BUCKETS;
  const from = (Math.floor(now / step) + 1 - BUCKETS) * step;
  const buckets: Timeline['buckets'] = [];
  for (let start = from; start <= now; start += step) {
    const counts =
      (await reader?.counts({ from: start, to: start + step }, namespace, viewer.restricted)) ?? [];
    const standIns = counts.map(({ kind = '', place = '' }) => standInFor({ kind, place }));
    await viewer.review(standIns);
    const bucket = { ...isoSpan({ from: start, to: Math.min(now, start + step) }), count: 0, routine: 0 };
    counts.forEach(({ routine, count }, index) => {
      if (standIns[index] && viewer.sees(standIns[index])) bucket[routine ? 'routine' : 'count'] += count;
    });
    buckets.push(bucket);
    await nextTurn();
  }
  return {
    ...isoSpan({ from, to: now }),
    hours,
    buckets,
    gaps: reach.gaps.filter((gap) => gap.to > from).map(isoSpan),
    reach: reach.from === undefined ? undefined : isoTime(reach.from),
    routineReach: reach.routineFrom === undefined ? undefined : isoTime(reach.routineFrom),
  };
}
