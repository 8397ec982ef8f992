import { SETTLE_MS } from '@/lib/graph/context';
import type { Moment } from '@/lib/model/history/deletion';

/** Versions that are further apart within a minute come from two stores, such as an aggregated API's own. */
const SAME_STORE = { versions: 100_000, milliseconds: 60_000 };

export function earliestOf({ at, earliest = at }: Moment): number {
  return earliest;
}

/**
 * Nothing if it cannot be told. Watches of different kinds share no order, but etcd gives each write the next
 * version, whatever its kind.
 */
export function isBefore(a: Moment, b: Moment): boolean | undefined {
  const steps = (b.version ?? NaN) - (a.version ?? NaN);
  const apart = Math.max(earliestOf(a) - b.at, earliestOf(b) - a.at);
  if (Math.abs(steps) < SAME_STORE.versions && apart < SAME_STORE.milliseconds) return steps > 0;
  return apart > SETTLE_MS ? a.at < b.at : undefined;
}

export function latestOf<Item>(items: readonly Item[], momentOf: (item: Item) => Moment): Item | undefined {
  return items.reduce<Item | undefined>((latest, item) => {
    if (latest === undefined) return item;
    const [a, b] = [momentOf(latest), momentOf(item)];
    return (isBefore(a, b) ?? a.at < b.at) ? item : latest;
  }, undefined);
}
