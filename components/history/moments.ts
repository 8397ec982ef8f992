import type { Timeline } from '@/lib/model/history/cascade';

/** Watches of different kinds share no order, so a dependent can be heard to go a little before its owner. */
const LEAD_MS = 100;

/** A moment before a deletion began, but none at which the object or the history was not there yet. */
export function momentBefore(beganAt: string, ...floors: (string | undefined)[]): string {
  const earliest = floors.flatMap((floor) => (floor === undefined ? [] : Date.parse(floor)));
  return new Date(Math.max(Date.parse(beganAt) - LEAD_MS, ...earliest)).toISOString();
}

export type Bucket = Timeline['buckets'][number];

/** The buckets that the history reaches. Each is picked by its start, so that what went in it is still there. */
export function stopsOf({ buckets, reach }: Timeline): Bucket[] {
  if (reach === undefined) return [];
  return buckets
    .filter(({ to }) => to > reach)
    .map((bucket) => (bucket.from < reach ? { ...bucket, from: reach } : bucket));
}

/** Where a key leads from a moment or, without one, from now. `null` for a key that leads nowhere, `undefined` for now. */
export function momentAfterKey(
  key: string,
  stops: readonly Bucket[],
  at: string | undefined,
): string | undefined | null {
  const moment = at === undefined ? Infinity : Date.parse(at);
  const earlier = stops.filter(({ from }) => Date.parse(from) < moment);
  const later = stops.filter(({ from }) => Date.parse(from) > moment);
  switch (key) {
    case 'ArrowLeft':
    case 'ArrowDown':
      return earlier.at(-1)?.from ?? at;
    case 'ArrowRight':
    case 'ArrowUp':
      return later[0]?.from;
    case 'PageDown':
      return earlier.findLast(({ count }) => count > 0)?.from ?? at;
    case 'PageUp':
      return later.find(({ count }) => count > 0)?.from;
    case 'Home':
      return stops[0]?.from ?? at;
    case 'End':
      return undefined;
    default:
      return null;
  }
}
