import type { GraphView } from '@/lib/graph/view';
import { factsOf } from '@/lib/model/facts';
import { POD, REPLICA_SET } from '@/lib/model/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import { compareRefs } from '@/lib/model/ref';
import type { Write } from './edit';

/** A ReplicaSet that would control more Pods than it wants. Which `count` of them it deletes is not foretold. */
export interface Surplus {
  owner: ObjectRecord;
  pods: ObjectRecord[];
  count: number;
}

const REPLICATING: readonly string[] = [REPLICA_SET, 'ReplicationController'];

export function surplusesOf(graph: GraphView, writes: readonly Write[]): Surplus[] {
  const byController = Map.groupBy(writes, ({ target, edit }) =>
    target.groupKind === POD && edit.type === 'update'
      ? edit.addOwners?.find((owner) => owner.controller)?.uid
      : undefined,
  );
  return [...byController].flatMap(([uid, adoptions]) => {
    const owner = uid === undefined ? undefined : graph.object(uid);
    const wanted = factsOf(owner, 'workload')?.replicas;
    if (!owner || wanted === undefined || !REPLICATING.includes(owner.groupKind)) return [];
    const controlled = graph
      .dependents(owner.uid)
      .filter((pod) => pod.groupKind === POD && !isTerminating(pod))
      .filter((pod) => pod.owners.some((reference) => reference.uid === uid && reference.controller));
    const pods = [...new Set([...controlled, ...adoptions.map(({ target }) => target)])].sort(compareRefs);
    return pods.length > wanted ? [{ owner, pods, count: pods.length - wanted }] : [];
  });
}
