import { LRUCache } from 'lru-cache';

/** A cache of at most `count` entries. The library's own `max` allocates every slot at once, for each cluster. */
export function lruOf<Value extends object | string | number | boolean>(
  count: number,
  options?: Pick<LRUCache.OptionsBase<string, Value, unknown>, 'ttl' | 'disposeAfter'>,
): LRUCache<string, Value> {
  return new LRUCache({ ...options, maxSize: count, sizeCalculation: () => 1 });
}
