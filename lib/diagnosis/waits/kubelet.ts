import { causeOf } from '@/lib/diagnosis/cause';
import { type Context, hopelessAfter } from '@/lib/graph/context';
import { podFactsOf } from '@/lib/graph/pods';
import { factsOf } from '@/lib/model/facts';
import { NODE, POD } from '@/lib/model/kinds';
import type { ObjectRecord } from '@/lib/model/record';
import { code, say } from '@/lib/model/sentence';
import { onCause, unseen, type Wait } from './wait';

/** A kubelet confirms that the containers have stopped by deleting the Pod again, with no grace period. */
export function awaitsKubelet(record: ObjectRecord): boolean {
  return record.groupKind === POD && Boolean(record.gracePeriodSeconds);
}

/** With a little slack, since the kubelet only starts to kill when the grace period ends. */
export function isInGrace(context: Context, record: ObjectRecord): boolean {
  return awaitsKubelet(record) && !context.passed((record.deletedAt ?? 0) + hopelessAfter(context));
}

export function graceWait(pod: ObjectRecord): Wait {
  return onCause(
    causeOf('grace-period', pod, say`${pod} is shutting down, within its grace period.`, {
      advice: say`Wait.`,
    }),
  );
}

export function kubeletWait(context: Context, pod: ObjectRecord): Wait {
  const nodeName = podFactsOf(context, pod.uid)?.nodeName;
  if (nodeName === undefined) return unseen(pod, [NODE]);
  const node = context.graph.named(NODE, undefined, nodeName);
  if (!node) {
    if (!context.graph.isLive(NODE)) return unseen(pod, [NODE]);
    return onCause(
      causeOf('kubelet', pod, say`${pod} ran on Node ${code(nodeName, pod)}, which is gone.`, {
        shared: nodeName,
        advice: say`Kubernetes clears the Pods of a deleted Node within a minute or so. If it does not, check kube-controller-manager.`,
      }),
    );
  }
  if (factsOf(node, 'node')?.ready === 'True') {
    return onCause(
      causeOf(
        'kubelet',
        node,
        say`${pod} is past its grace period, and the kubelet of ${node}, which is Ready, has not confirmed that it stopped.`,
        {
          advice: say`Read the Pod's Events and that kubelet's log: a process that will not die, or a volume that will not unmount, is usual.`,
        },
      ),
    );
  }
  return onCause(
    causeOf(
      'node-unreachable',
      node,
      say`${pod} ran on ${node}, which is not Ready. Only that Node's kubelet can confirm that it has stopped.`,
      {
        permanent: true,
        advice: say`Recover the Node. Or, once the machine is known to be off, taint it ${code('node.kubernetes.io/out-of-service')} or delete it. Forcing the Pod sooner can leave two copies running.`,
        fixes: [
          {
            label: 'Delete the Node, if it is off',
            action: { type: 'delete', uids: [node.uid], propagation: 'Background' },
          },
        ],
      },
    ),
  );
}
