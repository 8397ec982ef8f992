import type { GraphView } from '@/lib/graph/view';
import { factsOf } from '@/lib/model/facts';
import { POD, REPLICA_SET } from '@/lib/model/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import { compareRefs } from '@/lib/model/ref';
import { selects } from '@/lib/model/selector';
import { ownersAfter, type Write } from './edit';

/** A ReplicaSet that would control more Pods than it wants. Which `count` of them it deletes is not foretold. */
export interface Surplus {
  owner: ObjectRecord;
  pods: ObjectRecord[];
  count: number;
}

const REPLICATING: readonly string[] = [REPLICA_SET, 'ReplicationController'];

export function surplusesOf(graph: GraphView, writes: readonly Write[]): Surplus[] {
  const byController = Map.groupBy(writes, ({ target, edit }) => {
    if (target.groupKind !== POD || edit.type !== 'update' || !edit.addOwners) return undefined;
    // A ReplicaSet takes charge of a Pod that has no controller, whatever the flag says.
    const controller = ownersAfter(target.owners, edit).find((owner) => owner.controller);
    return edit.addOwners.find((owner) => (controller ?? owner) === owner)?.uid;
  });
  return [...byController].flatMap(([uid, adoptions]) => {
    const owner = uid === undefined ? undefined : graph.object(uid);
    const facts = factsOf(owner, 'workload');
    if (!owner || !facts || !REPLICATING.includes(owner.groupKind)) return [];
    const controlled = graph
      .dependents(owner.uid)
      .filter((pod) => pod.groupKind === POD && !isTerminating(pod))
      .filter((pod) => pod.owners.some((reference) => reference.uid === uid && reference.controller));
    const claimed = adoptions
      .map(({ target }) => target)
      .filter(({ labels }) => selects(facts.selector, labels));
    const pods = [...new Map([...controlled, ...claimed].map((pod) => [pod.uid, pod])).values()].sort(
      compareRefs,
    );
    return pods.length > facts.replicas ? [{ owner, pods, count: pods.length - facts.replicas }] : [];
  });
}
