import type { Facts } from '@/lib/model/objects/facts';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import type { Context } from './context';

/** The facts that no watch brings, by UID, of one kind in one namespace. Nothing until they have been read. */
export type Fetch = (groupKind: GroupKind, namespace: string) => ReadonlyMap<string, Facts> | undefined;

/** Asks the source for them. It is for one answer, since it keeps what it was first told. */
export function fetcher({ graph, memos }: Context): Fetch {
  const told = new Map<string, ReturnType<Fetch>>();
  return (groupKind, namespace) => {
    const key = `${groupKind} ${namespace}`;
    // A want lasts only as long as a remembered result has it.
    if (!told.has(key))
      told.set(
        key,
        memos.get(fetcher, key, () => graph.facts({ type: 'facts', groupKind, namespace })),
      );
    return told.get(key);
  };
}

/** A dump's records carry their own. */
export function factsWith(record: ObjectRecord, fetch: Fetch | undefined): Facts | undefined {
  return record.facts ?? fetch?.(record.groupKind, record.namespace ?? '')?.get(record.uid);
}
