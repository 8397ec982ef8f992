// An adopted ReplicaSet joins the rollout and the history: `rolloutRolling` and `cleanupDeployment` in pkg/controller/deployment.
import { lookup } from '@/lib/graph/context';
import { factsOf } from '@/lib/model/objects/facts';
import { DEPLOYMENT, POD, REPLICA_SET } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { newControllerOf } from '@/lib/rules/events';
import type { Client, Reconciler } from '@/lib/rules/rule';
import { activePodsOf, controlledBy, newcomersOf } from './controlled';
import { makesRoom } from './quota';
import { pruneHistory } from './revisions';

function wantsPods(replicaSet: ObjectRecord): boolean {
  return factsOf(replicaSet, 'workload')?.replicas !== 0;
}

// Which one is current depends on the Pod templates, and the pace on the Pods' health. Neither is known here.
function scaleDown(client: Client, owner: ObjectRecord, replicaSets: readonly ObjectRecord[]): void {
  const warning = say`${owner} scales down every ReplicaSet but its current one, and so deletes their Pods.`;
  const pods = replicaSets.flatMap((replicaSet) => activePodsOf(client.context, replicaSet));
  for (const pod of pods) if (client.maybe()) client.delete(pod, { warning });
}

export const deployment: Reconciler = {
  watch: (client, event) => [newControllerOf(client, event, DEPLOYMENT)],

  reconcile(client, owner) {
    const newcomers = newcomersOf(client, owner, REPLICA_SET);
    if (newcomers.length === 0 || isTerminating(owner)) return;
    const replicaSets = controlledBy(client.context, owner, REPLICA_SET);
    if (newcomers.some(wantsPods)) scaleDown(client, owner, replicaSets);
    const old = newcomers.some(wantsPods) ? replicaSets : replicaSets.filter((other) => !wantsPods(other));
    pruneHistory(client, owner, replicaSets.length, old);
  },
};

/** A namespace's Deployments that are rolling out, and lack a Pod for it. */
const heldIn = lookup((context, namespace) =>
  context.graph.ofKind(DEPLOYMENT, namespace).filter((owner) => {
    const replicaSets = controlledBy(context, owner, REPLICA_SET).filter(wantsPods);
    const lacksPods = (replicaSet: ObjectRecord): boolean =>
      controlledBy(context, replicaSet, POD).length < (factsOf(replicaSet, 'workload')?.replicas ?? 0);
    return replicaSets.length > 1 && replicaSets.some(lacksPods);
  }),
);

/** A rollout whose new Pods were refused goes on once there is room for them. */
export const heldRollout: Reconciler = {
  watch: ({ context }, event) => (makesRoom(context, event) ? heldIn(context, event.before.namespace) : []),

  reconcile(client, owner) {
    if (!isTerminating(owner)) scaleDown(client, owner, controlledBy(client.context, owner, REPLICA_SET));
  },
};
