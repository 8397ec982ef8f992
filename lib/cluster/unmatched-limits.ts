import type { GraphView } from '@/lib/graph/view';
import { isKindNamed, NAMESPACE } from '@/lib/model/objects/kinds';

/** The namespaces and left-out kinds that name nothing. They may yet appear, but a typo would pass for a clean result. */
export function unmatchedLimits(
  graph: GraphView,
  { namespace = [], excludeKind = [] }: { namespace?: string[]; excludeKind?: string[] },
): string[] {
  const isAbsent = (name: string): boolean =>
    graph.isLive(NAMESPACE, name) && !graph.named(NAMESPACE, undefined, name);
  const isUnserved = (name: string): boolean =>
    graph.discovery().complete && !graph.kinds().some((info) => isKindNamed(info, name));
  return [
    ...namespace.filter(isAbsent).map((name) => `There is no namespace ${name}. Check -n.`),
    ...excludeKind.filter(isUnserved).map((name) => `No kind is named ${name}. Check --exclude-kind.`),
  ];
}
