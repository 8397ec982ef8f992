// An adopted ReplicaSet joins the rollout and the history: `rolloutRolling` and `cleanupDeployment` in pkg/controller/deployment.
import { factsOf } from '@/lib/model/objects/facts';
import { DEPLOYMENT, REPLICA_SET } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { emptyingSince } from '@/lib/rules/containers/namespace';
import { isGone, newControllerOf } from '@/lib/rules/events';
import type { Client, Reconciler } from '@/lib/rules/rule';
import { activePodsOf, controlledBy, newcomersOf } from './controlled';
import { pruneHistory } from './revisions';

const POD_LIMITS = ['ResourceQuota', 'LimitRange'];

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

/** A rollout whose new Pods a quota or a limit refuses goes on once that has gone. */
export const heldRollout: Reconciler = {
  watch({ context }, event) {
    const { namespace } = event.before;
    const isFreed =
      POD_LIMITS.some((kind) => isGone(event, kind)) && emptyingSince(context, namespace) === undefined;
    return isFreed ? context.graph.ofKind(DEPLOYMENT, namespace) : [];
  },

  reconcile(client, owner) {
    const { context } = client;
    const replicaSets = controlledBy(context, owner, REPLICA_SET).filter(wantsPods);
    const lacksPods = (replicaSet: ObjectRecord): boolean =>
      activePodsOf(context, replicaSet).length < (factsOf(replicaSet, 'workload')?.replicas ?? 0);
    if (replicaSets.length > 1 && replicaSets.some(lacksPods) && !isTerminating(owner))
      scaleDown(client, owner, replicaSets);
  },
};
