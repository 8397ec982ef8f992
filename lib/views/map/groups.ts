import type { GraphView } from '@/lib/graph/view';
import type { MapGroup } from '@/lib/model/diagnosis/owner-map';
import { factsOf } from '@/lib/model/objects/facts';
import { CONFIG_MAP, ENDPOINTS, LEASE, NODE, SERVICE, SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareText } from '@/lib/model/objects/ref';
import type { Managers } from '../managers';
import { nodeId } from '../node-id';
import type { Branch } from './forest';

export type Heading = Pick<MapGroup, 'by' | 'manager' | 'namespace'>;
export type Group = Heading & { id: string; roots: Branch[] };

const ORDER: Heading['by'][] = ['manager', 'nothing', 'kubernetes'];
/** kube-controller-manager puts these in every namespace. */
const IN_EVERY_NAMESPACE = new Set([`${SERVICE_ACCOUNT} default`, `${CONFIG_MAP} kube-root-ca.crt`]);
const COMPONENTS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubelet'];

/** Not all that its controllers wrote: an orphaned ReplicaSet or a StatefulSet's claim is somebody's own. */
function isKubernetesOwn(graph: GraphView, record: ObjectRecord): boolean {
  const { groupKind, namespace, name, labels, managers } = record;
  const writers = groupKind === LEASE ? COMPONENTS : ['kube-apiserver'];
  return (
    IN_EVERY_NAMESPACE.has(`${groupKind} ${name}`) ||
    groupKind === NODE ||
    'kubernetes.io/bootstrapping' in labels ||
    (managers.length > 0 && managers.every((manager) => writers.includes(manager.name))) ||
    (groupKind === ENDPOINTS &&
      factsOf(graph.named(SERVICE, namespace, name), 'service')?.selector !== undefined)
  );
}

/** Kubernetes' own first, since Endpoints bear a copy of their Service's labels. */
export function headingOf(graph: GraphView, managers: Managers, root: ObjectRecord): Heading {
  const [manager] = managers.of(root);
  if (isKubernetesOwn(graph, root) && (!manager || root.groupKind === ENDPOINTS)) return { by: 'kubernetes' };
  return manager ? { by: 'manager', manager } : { by: 'nothing' };
}

export function groupsOf(forest: readonly Branch[], headingFor: (root: ObjectRecord) => Heading): Group[] {
  const groups = new Map<string, Group>();
  for (const root of forest.filter(({ parent }) => !parent)) {
    const heading = headingFor(root.record);
    const key = [heading.by, heading.manager?.id, heading.namespace].join();
    const group = groups.get(key) ?? { ...heading, id: nodeId('group', key), roots: [] };
    groups.set(key, group);
    group.roots.push(root);
  }
  const isHelm = ({ manager }: Heading): number => Number(manager?.tool === 'Helm');
  return [...groups.values()].sort(
    (a, b) =>
      ORDER.indexOf(a.by) - ORDER.indexOf(b.by) ||
      isHelm(b) - isHelm(a) ||
      compareText(a.manager?.id ?? '', b.manager?.id ?? '') ||
      Number(a.namespace === '') - Number(b.namespace === '') ||
      compareText(a.namespace ?? '', b.namespace ?? ''),
  );
}
