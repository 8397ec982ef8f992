// One Pod of the current revision on each Node: `podsShouldBeOnNode` and `rollingUpdate` in pkg/controller/daemon.
import { podFactsOf } from '@/lib/graph/pods';
import { DAEMON_SET, POD } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { newControllerOf } from '@/lib/rules/events';
import type { Reconciler } from '@/lib/rules/rule';
import { controlledBy, newcomersOf } from './controlled';

export const daemonSet: Reconciler = {
  watch: (client, event) => [newControllerOf(client, event, DAEMON_SET)],

  // Whether a Node is eligible depends on taints and affinities, which are not known here.
  reconcile(client, owner) {
    const nodeOf = ({ uid }: ObjectRecord): string | undefined => {
      const facts = podFactsOf(client.context, uid);
      return facts?.nodeName ?? facts?.pinnedTo;
    };
    const contested = new Set(newcomersOf(client, owner, POD).map(nodeOf));
    if (contested.size === 0 || isTerminating(owner)) return;
    const warning = say`${owner} keeps one Pod of its current revision on each eligible Node, and deletes the rest.`;
    for (const pod of controlledBy(client.context, owner, POD))
      if (contested.has(nodeOf(pod)) && client.maybe()) client.delete(pod, { warning });
  },
};
