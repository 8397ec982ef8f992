import type { GraphView } from '@/lib/graph/view';
import type { QueryOf } from '@/lib/model/api/endpoint';
import type { ObjectList, objectsEndpoint, Overview } from '@/lib/model/api/views';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, compareText, refOf } from '@/lib/model/objects/ref';
import type { Viewer } from '@/lib/model/access/viewer';
import { best, countKinds, listedObject, objectList } from './lists';

const LISTED_TREES = 24;

function descendantsOf(graph: GraphView, root: ObjectRecord, viewer: Viewer): ObjectRecord[] {
  const found = new Set([root]);
  for (const owner of found) {
    for (const dependent of graph.dependents(owner.uid)) if (viewer.sees(dependent)) found.add(dependent);
  }
  return [...found].slice(1);
}

/** Sizes come from the index's counts, so only owners are visited and never the many objects that own nothing. */
function ownerTrees(
  graph: GraphView,
  namespace: string | undefined,
  viewer: Viewer,
): Pick<Overview, 'trees' | 'treeCount'> {
  const sizes = new Map<ObjectRecord, number>();
  const isInView = (record: ObjectRecord | undefined): record is ObjectRecord =>
    record !== undefined &&
    (namespace === undefined || record.namespace === namespace) &&
    viewer.sees(record);
  for (const uid of graph.indexKeys('dependents')) {
    const climbed: ObjectRecord[] = [];
    for (let next = graph.object(uid); isInView(next) && !climbed.includes(next);) {
      climbed.push(next);
      next = graph.object(next.owners[0]?.uid ?? '');
    }
    const root = climbed.at(-1);
    if (!root) continue;
    const count = viewer.restricted
      ? graph.dependents(uid).filter((dependent) => viewer.sees(dependent)).length
      : graph.indexedCount('dependents', uid);
    if (count > 0) sizes.set(root, (sizes.get(root) ?? 0) + count);
  }
  const largest = best(sizes, LISTED_TREES, ([a, first], [b, second]) => second - first || compareRefs(a, b));
  return {
    trees: largest.map(([root]) => ({
      ...listedObject(root),
      dependents: countKinds(descendantsOf(graph, root, viewer)),
    })),
    treeCount: sizes.size,
  };
}

export function overview(graph: GraphView, namespace: string | undefined, viewer: Viewer): Overview {
  const namespaceObjects = graph.ofKind(NAMESPACE).filter((record) => viewer.sees(record));
  const census = [...graph.census()].filter((entry) => viewer.seesKind(entry.groupKind, entry.namespace));
  const counts = new Map(namespaceObjects.map(({ name }) => [name, 0]));
  for (const entry of census) {
    if (entry.namespace !== undefined)
      counts.set(entry.namespace, (counts.get(entry.namespace) ?? 0) + entry.count);
  }
  const byName = new Map(namespaceObjects.map((record) => [record.name, record]));
  return {
    namespaces: [...counts]
      .sort(([a], [b]) => compareText(a, b))
      .map(([name, count]) => {
        const record = byName.get(name);
        return {
          name,
          count,
          object: record && refOf(record),
          terminating: !!record && isTerminating(record),
        };
      }),
    kinds: countKinds(census.filter((entry) => namespace === undefined || entry.namespace === namespace)),
    ...ownerTrees(graph, namespace, viewer),
  };
}

export function objectsOfKind(
  graph: GraphView,
  { kind, namespace, q = '', limit }: QueryOf<typeof objectsEndpoint>,
  viewer: Viewer,
): ObjectList {
  const part = q.trim().toLowerCase();
  const matches = (record: ObjectRecord): boolean =>
    record.name.toLowerCase().includes(part) && viewer.sees(record);
  return objectList(graph.ofKind(kind, namespace).filter(matches), limit);
}
