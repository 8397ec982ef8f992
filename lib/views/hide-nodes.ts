import type { GraphNode, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import type { Viewer } from '@/lib/model/access/viewer';
import { nodeId } from './node-id';

/**
 * Turns each card that may not be seen into a nameless placeholder, and drops its finalizers and what hangs
 * from them. It works on a stored neighbourhood too, for a reader with fewer rights than its author.
 */
export function hideNodes(drawn: Neighbourhood, viewer: Viewer): Neighbourhood {
  if (!viewer.restricted) return drawn;
  /** The id under which each kept node is shown. */
  const ids = new Map<string, string>();
  const nodes: GraphNode[] = [];

  for (const node of drawn.nodes) {
    const parent = node.parent === undefined ? undefined : ids.get(node.parent);
    const isAttachment = node.type === 'finalizer' || node.type === 'cause' || node.type === 'ghost';
    if (node.parent !== undefined && (parent === undefined || (isAttachment && parent !== node.parent)))
      continue;

    let shown: GraphNode = { ...node, parent };
    if (node.type === 'object' && !viewer.sees(node.object)) {
      shown = { type: 'hidden', id: nodeId('hidden', node.id), parent, onPath: node.onPath };
    } else if (node.type === 'stack') {
      const members = node.members.filter((member) => viewer.sees(member));
      if (members.length === 0) shown = { type: 'hidden', id: node.id, parent };
      else if (members.length < node.members.length) {
        shown = { ...node, parent, members, count: members.length, terminating: 0 };
      }
    }
    ids.set(node.id, shown.id);
    nodes.push(shown);
  }

  const edges = drawn.edges.flatMap((edge) => {
    const [source, target] = [ids.get(edge.source), ids.get(edge.target)];
    return source === undefined || target === undefined ? [] : { ...edge, source, target };
  });
  return { ...drawn, focus: ids.get(drawn.focus) ?? '', nodes, edges };
}
