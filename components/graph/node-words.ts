import { REFERENCE_STATES } from '@/components/findings/words';
import { REASONS } from '@/lib/model/diagnosis/reasons';
import type { GraphEdge, GraphNode, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { counted, formatCount, plural } from '@/lib/model/text/sentence';

const PILL_CHARACTERS = 40;
const HIDDEN = 'An object that you may not see';

export type PillNode = Extract<GraphNode, { type: 'finalizer' | 'cause' }>;

export function isPill(node: GraphNode): node is PillNode {
  return node.type === 'finalizer' || node.type === 'cause';
}

/** One of Kubernetes' own finalizers, with nothing to say about its controller. */
export function isRoutine(node: PillNode): boolean {
  return node.type === 'finalizer' && node.builtIn && node.verdict === 'alive';
}

export function pillText(node: PillNode): string {
  const text = node.type === 'finalizer' ? node.name : REASONS[node.reason].label;
  const half = PILL_CHARACTERS / 2;
  return text.length <= PILL_CHARACTERS ? text : `${text.slice(0, half - 1)}…${text.slice(-half)}`;
}

export function titleOf(node: GraphNode): string {
  switch (node.type) {
    case 'object':
    case 'ghost':
      return node.object.hidden ? HIDDEN : `${node.object.kind} ${node.object.name}`;
    case 'stack':
      return node.partial
        ? `${formatCount(node.count)} more ${node.count === 1 ? node.kind : plural(node.kind)}`
        : counted(node.count, node.kind);
    case 'hidden':
      return HIDDEN;
    case 'finalizer':
      return `Finalizer ${node.name}`;
    case 'cause':
      return `Cause: ${REASONS[node.reason].label}`;
  }
}

/** A reference that is wrong in itself. An owner that is gone or unseen is told by its ghost. */
export function isFlawed({ state = 'valid' }: GraphEdge): boolean {
  return !['valid', 'gone', 'unknown'].includes(state);
}

function referenceWords({ controller, blockOwnerDeletion, state = 'valid' }: GraphEdge): string {
  const notes = [
    controller && 'controller',
    blockOwnerDeletion && 'blocks the owner’s deletion',
    state !== 'valid' && REFERENCE_STATES[state],
  ];
  return notes.some(Boolean) ? ` (${notes.filter(Boolean).join(', ')})` : '';
}

/** What the source and the target of an edge each say of the other. */
const RELATIONS: Record<GraphEdge['type'], [string, string]> = {
  owns: ['Owns', 'Owned by'],
  waits: ['Waits for', 'Holds up'],
  holds: ['Has', 'Is on'],
  'handled-by': ['Depends on', 'Is behind'],
  contains: ['Contains', 'Is in'],
  lost: ['No longer owns', 'Lost its owner'],
};

/** Every line that is drawn, in words, for each node that it touches. */
export function describeRelations({ nodes, edges }: Neighbourhood): Map<string, string> {
  const titles = new Map(nodes.map((node) => [node.id, titleOf(node)]));
  const descriptions = new Map<string, string>();
  const tell = (id: string, verb: string, other: string, notes = ''): void => {
    descriptions.set(id, `${descriptions.get(id) ?? ''}${verb} ${titles.get(other) ?? ''}${notes}. `);
  };
  for (const edge of edges) {
    const [forward, backward] = RELATIONS[edge.type];
    tell(edge.source, forward, edge.target);
    tell(edge.target, backward, edge.source, referenceWords(edge));
  }
  return descriptions;
}
