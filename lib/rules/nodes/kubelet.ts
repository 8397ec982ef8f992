// A Pod's grace period: `CheckGracefulDelete` in pkg/registry/core/pod, and `canBeDeleted` in pkg/kubelet/status.
import type { Reconciler } from '@/lib/rules/rule';
import { causeOf } from '@/lib/rules/cause';
import { type Context, hopelessAfter, lookup } from '@/lib/graph/context';
import { podFactsOf } from '@/lib/graph/pods';
import { factsOf, hasEnded, OUT_OF_SERVICE } from '@/lib/model/objects/facts';
import { NODE, POD } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { code, say } from '@/lib/model/text/sentence';
import { onCause, unseen, type Wait } from '@/lib/rules/wait';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { admissionOf } from '@/lib/rules/requests/admission';

const DEFAULT_GRACE_SECONDS = 30;
/** Where the time is not known, only a grace period with more than this left is taken to be running still. */
const LONG_GRACE_MS = 5 * 60_000;

function isReady(node: ObjectRecord): boolean {
  return factsOf(node, 'node')?.ready === 'True';
}

const isEveryNodeReady = lookup(({ graph }) => graph.ofKind(NODE).every(isReady));

/** Where every kubelet works a grace period decides nothing, and the Pod's facts need not be fetched. */
export function gracePeriodOf(context: Context, pod: ObjectRecord): number {
  const facts = isEveryNodeReady(context) ? undefined : podFactsOf(context, pod.uid);
  return facts?.nodeName && !hasEnded(facts) ? (facts.gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS) : 0;
}

/** A kubelet confirms that the containers have stopped by deleting the Pod again, with no grace period. */
export function awaitsKubelet(record: ObjectRecord): boolean {
  return record.groupKind === POD && Boolean(record.gracePeriodSeconds);
}

/** With a little slack, since the kubelet only starts to kill when the grace period ends. */
export function isInGrace(context: Context, record: ObjectRecord): boolean {
  return (
    awaitsKubelet(record) &&
    !context.before &&
    !context.passed((record.deletedAt ?? 0) + (context.isUndated ? -LONG_GRACE_MS : hopelessAfter(context)))
  );
}

export function graceWait(pod: ObjectRecord): Wait {
  return onCause(
    causeOf('grace-period', pod, say`${pod} is shutting down, within its grace period.`, {
      advice: say`Wait.`,
    }),
  );
}

/** The kubelet's confirmation is a DELETE, which admission can refuse like any other. */
function refusalsOf(context: Context, pod: ObjectRecord): Cause[] {
  return admissionOf(context, pod, 'DELETE', pod.deletedAt ?? 0).refusals;
}

/** A kubelet that is being refused is not to blame. */
export function kubeletWaits(context: Context, pod: ObjectRecord): Wait[] {
  const refusals = refusalsOf(context, pod).map(onCause);
  const node = context.graph.named(NODE, undefined, podFactsOf(context, pod.uid)?.nodeName ?? '');
  return refusals.length > 0 && node && isReady(node) ? refusals : [kubeletWait(context, pod), ...refusals];
}

function kubeletWait(context: Context, pod: ObjectRecord): Wait {
  const nodeName = podFactsOf(context, pod.uid)?.nodeName;
  if (nodeName === undefined) return unseen(context, pod, [NODE]);
  const node = context.graph.named(NODE, undefined, nodeName);
  if (!node) {
    if (!context.graph.isLive(NODE)) return unseen(context, pod, [NODE]);
    return onCause(
      causeOf('kubelet', pod, say`${pod} ran on Node ${code(nodeName, pod)}, which is gone.`, {
        shared: nodeName,
        advice: say`Kubernetes clears the Pods of a deleted Node within a minute or so. If it does not, check kube-controller-manager.`,
      }),
    );
  }
  if (isReady(node)) {
    const isInDoubt = context.isUndated && !context.passed(pod.deletedAt ?? 0);
    return onCause(
      causeOf(
        'kubelet',
        node,
        say`${pod} ${isInDoubt ? 'may be' : 'is'} past its grace period, and the kubelet of ${node}, which is Ready, has not confirmed that it stopped.`,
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
        advice: say`Recover the Node. Or, once the machine is known to be off, taint it ${code(OUT_OF_SERVICE)} or delete it. Forcing the Pod sooner can leave two copies running.`,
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

/** It also stands for the Pod collector's `gcTerminating` and `gcOrphaned`, where they do a dead kubelet's work. */
export const kubelet: Reconciler = {
  watch: (_, { after }) => (after && awaitsKubelet(after) ? [after] : []),

  reconcile(client, pod) {
    const { context, before } = client;
    if (!awaitsKubelet(pod)) return;
    const earlier = before.graph.object(pod.uid);
    const isOverdue =
      earlier !== undefined &&
      awaitsKubelet(earlier) &&
      !isInGrace(before, earlier) &&
      refusalsOf(before, earlier).length === 0;
    const nodeName =
      isOverdue || !isEveryNodeReady(context) ? podFactsOf(context, pod.uid)?.nodeName : undefined;
    const node = nodeName === undefined ? undefined : context.graph.named(NODE, undefined, nodeName);
    if (node && (isReady(node) ? isOverdue : !factsOf(node, 'node')?.outOfService)) client.retryAfter(node);
    else client.delete(pod, { force: true });
  },
};
