// A Job counts a deleted Pod as failed, and deletes its other Pods when it ends: `syncJob` in pkg/controller/job.
import { controllerOf } from '@/lib/graph/references';
import { factsOf } from '@/lib/model/objects/facts';
import { FOREGROUND, JOB_TRACKING } from '@/lib/model/objects/finalizers';
import { JOB, POD } from '@/lib/model/objects/kinds';
import { isHeldBy, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { isDeleted, isGone, newControllerOf } from '@/lib/rules/events';
import type { Reconciler } from '@/lib/rules/rule';
import { activePodsOf, childrenOf, newcomersOf } from './controlled';

export const job: Reconciler = {
  watch(client, event) {
    const owner =
      isDeleted(event, POD) || isGone(event, POD)
        ? controllerOf(client.context.graph, event.before)
        : undefined;
    return [owner?.groupKind === JOB ? owner : newControllerOf(client, event, JOB)];
  },

  // Its failure and replacement policies have a say too, so nothing here is certain.
  reconcile(client, owner) {
    const { context, before } = client;
    const facts = factsOf(owner, 'workload');
    if (!facts || facts.outcome) return;
    // One that is terminating manages no Pods, but can still fail. That adds nothing where the collector takes them all.
    const active = activePodsOf(context, owner);
    if (isHeldBy(owner, FOREGROUND) && active.every(({ owners }) => owners.length === 1)) return;
    const earlier = childrenOf(before, owner, POD);
    const hasLeft = (pod: ObjectRecord): boolean => {
      const current = context.graph.object(pod.uid);
      return !current || (isTerminating(current) && !isTerminating(pod));
    };
    // `enactJobFinished` waits for the Pods that are terminating.
    if (facts.pendingOutcome) {
      if (earlier.some(hasLeft) && client.maybe())
        client.setFacts(owner, { ...facts, replicas: 0, outcome: facts.pendingOutcome });
      return;
    }
    const lost = earlier.filter((pod) => pod.finalizers.includes(JOB_TRACKING) && hasLeft(pod));
    const mayFail = lost.length > 0 && lost.length > (facts.retriesLeft ?? 0);
    const hasNewcomers = !isTerminating(owner) && newcomersOf(client, owner, POD).length > 0;
    if (!(mayFail || hasNewcomers) || !client.maybe()) return;
    const warning = hasNewcomers
      ? say`${owner} counts a Pod that it is given as its own: it deletes any beyond its parallelism, and may end.`
      : say`${owner} counts a deleted Pod as failed and has no retry left, so it may fail and delete its other Pods.`;
    client.setFacts(owner, {
      ...facts,
      replicas: 0,
      outcome: mayFail || client.maybe() ? 'Failed' : 'Complete',
    });
    for (const pod of active) client.delete(pod, { warning });
  },
};
