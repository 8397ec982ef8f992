// Condemned and outdated Pods: `updateStatefulSet` in pkg/controller/statefulset.
import { lookup } from '@/lib/graph/context';
import { podFactsOf } from '@/lib/graph/pods';
import { controllerOf } from '@/lib/graph/references';
import { factsOf } from '@/lib/model/objects/facts';
import { CLAIM, POD, STATEFUL_SET } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { isGone, newControllerOf } from '@/lib/rules/events';
import type { Client, Reconciler, WatchEvent } from '@/lib/rules/rule';
import { ordinalIn } from './adoption';
import { activePodsOf, controlledBy } from './controlled';
import { makesRoom } from './quota';

/** It waits for a Pod that is terminating or not ready, before it goes on scaling down or rolling out. */
function unblockedBy({ context, before }: Client, event: WatchEvent): ObjectRecord | undefined {
  const owner = isGone(event, POD) ? controllerOf(context.graph, event.before) : undefined;
  if (owner?.groupKind !== STATEFUL_SET || isTerminating(owner)) return undefined;
  const pod = before.graph.object(event.before.uid);
  return pod && (isTerminating(pod) || !podFactsOf(before, pod.uid)?.ready) ? owner : undefined;
}

function placeOf(owner: ObjectRecord, pod: ObjectRecord): number {
  return (ordinalIn(owner, pod) ?? NaN) - (factsOf(owner, 'workload')?.firstOrdinal ?? 0);
}

/** A namespace's StatefulSets that lack a Pod, for which they wait likewise. It may need room, or its old claim to go. */
const lackingIn = lookup((context, namespace) =>
  context.graph.ofKind(STATEFUL_SET, namespace).filter((owner) => {
    const { replicas = 0 } = factsOf(owner, 'workload') ?? {};
    return (
      controlledBy(context, owner, POD).filter((pod) => placeOf(owner, pod) < replicas).length < replicas
    );
  }),
);

export const statefulSet: Reconciler = {
  watch(client, event) {
    const { context } = client;
    const { namespace, name } = event.before;
    const hasRoom = makesRoom(context, event);
    const lacking = hasRoom || isGone(event, CLAIM) ? lackingIn(context, namespace) : [];
    return [
      newControllerOf(client, event, STATEFUL_SET) ?? unblockedBy(client, event),
      ...lacking.filter((owner) => hasRoom || name.includes(`-${owner.name}-`)),
    ];
  },

  // It may wait for its other Pods to be ready first, so no deletion is certain.
  reconcile(client, owner) {
    const { context } = client;
    const facts = factsOf(owner, 'workload');
    if (!facts || isTerminating(owner)) return;
    const { replicas, revision, partition = 0, scaledClaimTemplates = [] } = facts;
    const active = new Set(activePodsOf(context, owner));
    const warning = say`${owner} deletes a Pod that is beyond its replicas, of another revision, or finished.`;
    for (const pod of controlledBy(context, owner, POD)) {
      const place = placeOf(owner, pod);
      const isCondemned = place < 0 || place >= replicas;
      const isOutdated = !(place < partition) && pod.labels['controller-revision-hash'] !== revision;
      if (!(isCondemned || isOutdated || !active.has(pod)) || !client.maybe()) continue;
      client.delete(pod, { warning });
      for (const template of isCondemned ? scaledClaimTemplates : []) {
        const claim = context.graph.named(CLAIM, pod.namespace, `${template}-${pod.name}`);
        if (claim) client.delete(claim, { warning });
      }
    }
  },

  backlog: ({ graph }) => graph.ofKind(STATEFUL_SET),
};
