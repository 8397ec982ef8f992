import type { GraphStore } from '@/lib/graph/store';
import { topic } from '@/lib/graph/topics';
import { groupKindOf } from '@/lib/model/objects/ref';
import type { Source } from '@/lib/model/source/source';

/** Long enough for most owners to arrive by themselves, and well before diagnosis calls one missing. */
const WAIT_MS = 500;
const PREFIX = topic.index('unmatched', '');

/** An owner that does not arrive may be the first sign that its kind's watch has frozen, so the source is told. */
export function recheckMissingOwners(store: GraphStore, source: Source): void {
  const waiting = new Set<string>();
  store.subscribe((touched) => {
    if (!touched.startsWith(PREFIX) || waiting.has(touched)) return;
    waiting.add(touched);
    setTimeout(() => {
      waiting.delete(touched);
      const key = touched.slice(PREFIX.length);
      const [apiVersion = '', kind = ''] = key.split(' ');
      if (store.records.index('unmatched').has(key)) source.recheck?.(groupKindOf({ apiVersion, kind }));
    }, WAIT_MS).unref();
  });
}
