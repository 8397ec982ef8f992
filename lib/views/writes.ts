import { isoTime } from '@/lib/graph/context';
import type { CensusEntry } from '@/lib/graph/records';
import type { GraphView } from '@/lib/graph/view';
import type { ControllerItem, Writes } from '@/lib/model/api/summaries';
import { isKubernetesGroup } from '@/lib/model/objects/kinds';
import type { FieldManager, ObjectRecord } from '@/lib/model/objects/record';
import { apiGroupOf, compareRefs, compareText, groupKindOf, refOf } from '@/lib/model/objects/ref';
import { best, grouped } from './lists';

const LATEST = 10;

interface Write {
  record: ObjectRecord;
  entries: FieldManager[];
  at: number;
}

/** What `managedFields` show of a controller's writes. It visits every object in `census`. */
export function writesBy(
  graph: GraphView,
  census: readonly CensusEntry[],
  managers: readonly { name: string; isShared: boolean }[],
  { kinds, finalizers }: Pick<ControllerItem, 'kinds' | 'finalizers'>,
): Writes {
  const isSharedByName = new Map(managers.map(({ name, isShared }) => [name, isShared]));
  const customKinds = kinds.filter((groupKind) => !isKubernetesGroup(apiGroupOf(groupKind)));
  // A name such as `manager` counts only on its own kinds, on what those own, and beside its own finalizer.
  const isOwn = (record: ObjectRecord, entry: FieldManager): boolean =>
    isSharedByName.has(entry.name) &&
    (isSharedByName.get(entry.name) === false ||
      [record, ...record.owners].some((one) => customKinds.includes(groupKindOf(one))) ||
      entry.finalizers?.some((name) => finalizers.includes(name)) === true);

  const writes: Write[] = [];
  for (const { groupKind, namespace } of census) {
    for (const record of graph.ofKind(groupKind, namespace)) {
      const entries = record.managers.filter((entry) => isOwn(record, entry));
      if (entries.length > 0)
        writes.push({ record, entries, at: Math.max(...entries.map(({ at = 0 }) => at)) });
    }
  }
  const having = (alike: Write[], field: (entry: FieldManager) => unknown): number =>
    alike.filter(({ entries }) => entries.some(field)).length;
  return {
    managers: [...new Set(writes.flatMap(({ entries }) => entries.map(({ name }) => name)))].sort(),
    kinds: grouped(writes, ({ record }) => record.groupKind)
      .map(([groupKind, alike]) => ({
        groupKind,
        count: alike.length,
        statuses: having(alike, (entry) => entry.statusFields ?? entry.subresource === 'status'),
        finalizers: having(alike, (entry) => entry.finalizers),
        owners: having(alike, (entry) => entry.owners),
      }))
      .sort((a, b) => b.count - a.count || compareText(a.groupKind, b.groupKind)),
    latest: best(
      writes.filter(({ at }) => at > 0),
      LATEST,
      (a, b) => b.at - a.at || compareRefs(a.record, b.record),
    ).map(({ record, at }) => ({
      object: refOf(record),
      at: isoTime(at),
    })),
  };
}
