import type { CensusEntry } from '@/lib/graph/records';
import type { GraphView } from '@/lib/graph/view';
import type { Viewer } from '@/lib/model/access/viewer';
import type { GroupKind } from '@/lib/model/objects/ref';

/** The kinds in each namespace that the viewer may list, within one namespace if it is given. */
export function censusFor(graph: GraphView, namespace: string | undefined, viewer: Viewer): CensusEntry[] {
  return [...graph.census()].filter(
    (entry) =>
      (namespace === undefined || entry.namespace === namespace) &&
      viewer.seesKind(entry.groupKind, entry.namespace),
  );
}

export function totalsByKind(
  entries: readonly { groupKind: GroupKind; count: number }[],
): Map<GroupKind, number> {
  const totals = new Map<GroupKind, number>();
  for (const { groupKind, count } of entries) totals.set(groupKind, (totals.get(groupKind) ?? 0) + count);
  return totals;
}
