// The Pods of a Node that has gone: `gcOrphaned` in pkg/controller/podgc, and `podsShouldBeOnNode` in pkg/controller/daemon.
import { podFactsOf } from '@/lib/graph/pods';
import { DAEMON_SET, NODE, POD } from '@/lib/model/objects/kinds';
import { say } from '@/lib/model/text/sentence';
import { isGone } from '@/lib/rules/events';
import type { Reconciler } from '@/lib/rules/rule';
import { controlledBy } from '@/lib/rules/workloads/controlled';

export const podCollector: Reconciler = {
  watch(client, event) {
    if (!isGone(event, NODE)) return [];
    const { context } = client;
    const pods = context.graph
      .ofKind(DAEMON_SET)
      .flatMap((daemonSet) => controlledBy(context, daemonSet, POD));
    if (pods.some(({ uid }) => !podFactsOf(context, uid)))
      client.assume(
        say`Some Pods of DaemonSets could not be read. One that waits to be scheduled on a Node that goes may go too.`,
      );
    const pinned = pods.filter(({ uid }) => podFactsOf(context, uid)?.pinnedTo === event.before.name);
    return [...client.podsOn(event.before), ...pinned];
  },

  // A Node's going does not wake a DaemonSet, so a Pod that was never bound goes only at its next sync.
  reconcile(client, pod) {
    const facts = podFactsOf(client.context, pod.uid);
    if (!facts || facts.nodeName !== undefined || client.maybe()) client.delete(pod, { force: true });
  },
};
