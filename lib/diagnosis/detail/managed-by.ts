import type { GraphView } from '@/lib/graph/view';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { type Pointer, TOOLS } from '@/lib/model/relations/manages';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, refOf } from '@/lib/model/objects/ref';
import { code, say } from '@/lib/model/text/sentence';

export function managerAt(
  graph: GraphView,
  { id, groupKind, namespace, name = '' }: Pointer,
): ObjectRecord | undefined {
  if (id !== undefined) return graph.object(id) ?? graph.indexed('applySets', id)[0];
  if (groupKind === undefined) return undefined;
  const isAnywhere = namespace === undefined && graph.kind(groupKind)?.namespaced;
  return isAnywhere
    ? graph
        .ofKind(groupKind)
        .sort(compareRefs)
        .find((other) => other.name === name)
    : graph.named(groupKind, namespace, name);
}

/** Soft ownership. A parent that is not found is no trouble: it may well live in another cluster. */
export function managersOf(graph: GraphView, record: ObjectRecord): Detail['managedBy'] {
  return TOOLS.flatMap(({ name: tool, read }) => {
    const pointer = read(record);
    if (!pointer?.name) return [];
    const parent = managerAt(graph, pointer);
    const words = parent ? say`${parent}` : say`${pointer.noun} ${code(pointer.name, record)}`;
    return { tool, parent: parent && refOf(parent), ...words };
  });
}
