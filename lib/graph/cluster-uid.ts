import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { GraphView } from './view';

/** Context names collide, so a cluster is known by the UID of `kube-system`. Nothing if that is not in sight. */
export function clusterUidIn(graph: Pick<GraphView, 'named'>): string | undefined {
  return graph.named(NAMESPACE, undefined, 'kube-system')?.uid;
}
