// Surplus Pods: `manageReplicas` in pkg/controller/replicaset, which also serves ReplicationControllers.
import type { Context } from '@/lib/graph/context';
import { podFactsOf } from '@/lib/graph/pods';
import { factsOf } from '@/lib/model/objects/facts';
import { REPLICA_SET, REPLICATION_CONTROLLER } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { counted, say } from '@/lib/model/text/sentence';
import { newControllerOf } from '@/lib/rules/events';
import type { Reconciler } from '@/lib/rules/rule';
import { claims } from './adoption';
import { activePodsOf } from './controlled';

const KINDS = [REPLICA_SET, REPLICATION_CONTROLLER];
const PHASES = ['Pending', 'Unknown', 'Running'];

/** The first three rules of `ActivePodsWithRanks`; the lowest goes first. The later ones are left to chance. */
function rankOf(context: Context, { uid }: ObjectRecord): number | undefined {
  const facts = podFactsOf(context, uid);
  return (
    facts &&
    Number(facts.nodeName !== undefined) * 100 +
      Math.max(PHASES.indexOf(facts.phase ?? ''), 0) * 10 +
      Number(facts.ready)
  );
}

export const replicaSet: Reconciler = {
  watch: (client, event) => [newControllerOf(client, event, ...KINDS)],

  reconcile(client, owner) {
    const { context } = client;
    const pods = activePodsOf(context, owner).filter((pod) => claims(owner, pod));
    let surplus = pods.length - (factsOf(owner, 'workload')?.replicas ?? Infinity);
    if (surplus <= 0 || isTerminating(owner)) return;
    const warning = say`${owner} is full, so it will delete ${counted(surplus, 'Pod')}, perhaps one that is serving now. Scale it up first.`;
    const areRanked = pods.every((pod) => rankOf(context, pod) !== undefined);
    const ranks = Map.groupBy(pods, (pod) => (areRanked ? (rankOf(context, pod) ?? 0) : 0));
    for (const [, equals] of [...ranks].sort(([a], [b]) => a - b)) {
      for (const pod of client.choose(equals, surplus)) client.delete(pod, { warning });
      surplus -= equals.length;
    }
  },

  backlog: ({ graph }) => KINDS.flatMap((groupKind) => graph.ofKind(groupKind)),
};
