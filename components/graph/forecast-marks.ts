import type { Painting } from '@/components/data/workspace-context';
import type { GraphNode } from '@/lib/model/diagnosis/neighbourhood';
import type { MapNode } from '@/lib/model/diagnosis/owner-map';

/** Worst last, so that it wins in a stack whose members differ. */
const OUTCOMES = ['onceCleared', 'afterwards', 'gone', 'uncertain', 'stuck'] as const;

export interface ForecastMark {
  outcome: (typeof OUTCOMES)[number] | 'stays';
  /** It holds for only some of a stack's members. */
  some?: boolean;
}

/** The objects that a card or a stack stands for. */
export function uidsOf(node: GraphNode | MapNode): string[] {
  if (node.type === 'object') return [node.object.uid];
  if (node.type !== 'stack') return [];
  return 'uids' in node ? node.uids : node.members.map(({ uid }) => uid);
}

/** What a forecast says of each card and stack. A stack is judged by the members that it lists. */
export function marksOf(
  nodes: readonly (GraphNode | MapNode)[],
  painting: Painting,
): Map<string, ForecastMark> {
  const outcomes = new Map(
    OUTCOMES.flatMap((outcome) => painting[outcome].map(({ uid }) => [uid, outcome] as const)),
  );
  const marks = new Map<string, ForecastMark>();
  for (const node of nodes) {
    const found = new Set(uidsOf(node).map((uid) => outcomes.get(uid)));
    // What a cut list does not name may yet be in it.
    if (painting.cut) found.delete(undefined);
    if (found.size === 0) continue;
    marks.set(node.id, {
      outcome: OUTCOMES.findLast((outcome) => found.has(outcome)) ?? 'stays',
      some: found.size > 1,
    });
  }
  return marks;
}
