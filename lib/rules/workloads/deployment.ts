// An adopted ReplicaSet joins the rollout and the history: `rolloutRolling` and `cleanupDeployment` in pkg/controller/deployment.
import { factsOf } from '@/lib/model/objects/facts';
import { DEPLOYMENT, REPLICA_SET } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { newControllerOf } from '@/lib/rules/events';
import type { Reconciler } from '@/lib/rules/rule';
import { activePodsOf, controlledBy, newcomersOf } from './controlled';
import { pruneHistory } from './revisions';

function wantsPods(replicaSet: ObjectRecord): boolean {
  return factsOf(replicaSet, 'workload')?.replicas !== 0;
}

export const deployment: Reconciler = {
  watch: (client, event) => [newControllerOf(client, event, DEPLOYMENT)],

  // Which one is current depends on the Pod templates, and the pace on the Pods' health. Neither is known here.
  reconcile(client, owner) {
    const newcomers = newcomersOf(client, owner, REPLICA_SET);
    if (newcomers.length === 0 || isTerminating(owner)) return;
    const replicaSets = controlledBy(client.context, owner, REPLICA_SET);
    if (newcomers.some(wantsPods)) {
      const warning = say`${owner} scales down every ReplicaSet but its current one, and so deletes their Pods.`;
      const pods = replicaSets.flatMap((replicaSet) => activePodsOf(client.context, replicaSet));
      for (const pod of pods) if (client.maybe()) client.delete(pod, { warning });
    }
    const old = newcomers.some(wantsPods) ? replicaSets : replicaSets.filter((other) => !wantsPods(other));
    pruneHistory(client, owner, replicaSets.length, old);
  },
};
