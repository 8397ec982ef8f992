// Condemned and outdated Pods: `updateStatefulSet` in pkg/controller/statefulset.
import { factsOf } from '@/lib/model/objects/facts';
import { CLAIM, POD, STATEFUL_SET } from '@/lib/model/objects/kinds';
import { isTerminating } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { newControllerOf } from '@/lib/rules/events';
import type { Reconciler } from '@/lib/rules/rule';
import { ordinalIn } from './adoption';
import { activePodsOf, controlledBy } from './controlled';

export const statefulSet: Reconciler = {
  watch: (client, event) => [newControllerOf(client, event, STATEFUL_SET)],

  // It may wait for its other Pods to be ready first, so no deletion is certain.
  reconcile(client, owner) {
    const { context } = client;
    const facts = factsOf(owner, 'workload');
    if (!facts || isTerminating(owner)) return;
    const { replicas, firstOrdinal = 0, revision, scaledClaimTemplates = [] } = facts;
    const active = new Set(activePodsOf(context, owner));
    const warning = say`${owner} deletes a Pod that is beyond its replicas, of another revision, or finished.`;
    for (const pod of controlledBy(context, owner, POD)) {
      const place = (ordinalIn(owner, pod) ?? NaN) - firstOrdinal;
      const isCondemned = place < 0 || place >= replicas;
      const isOutdated = pod.labels['controller-revision-hash'] !== revision || !active.has(pod);
      if (!(isCondemned || isOutdated) || !client.maybe()) continue;
      client.delete(pod, { warning });
      for (const template of isCondemned ? scaledClaimTemplates : []) {
        const claim = context.graph.named(CLAIM, pod.namespace, `${template}-${pod.name}`);
        if (claim) client.delete(claim, { warning });
      }
    }
  },

  backlog: ({ graph }) => graph.ofKind(STATEFUL_SET),
};
