import { type Context, lookup } from '@/lib/graph/context';
import { podFactsOf } from '@/lib/graph/pods';
import { CONTROLLER_ATTACHES } from '@/lib/model/objects/annotations';
import { factsOf, hasEnded } from '@/lib/model/objects/facts';
import { ATTACHMENT, CLAIM, NODE, POD, VOLUME } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { code, say } from '@/lib/model/text/sentence';
import { causeOf } from '@/lib/rules/cause';
import { isGone } from '@/lib/rules/events';
import type { Guard, Reconciler } from '@/lib/rules/rule';
import { onCause, onObject } from '@/lib/rules/wait';
import { isReplaced } from '@/lib/rules/workloads/controlled';
import { podsMounting } from './claim';
import { volumeOf } from './volume';

/** If the volume went first, its attachment could never detach: `SyncNewOrUpdatedPersistentVolume` in external-attacher. */
export const attachedVolume: Guard = {
  handles: ({ groupKind }, finalizer) => groupKind === VOLUME && finalizer.startsWith('external-attacher/'),

  awaitedKinds: [ATTACHMENT],

  awaited: ({ graph }, volume) => graph.indexed('attachments', volume.name),

  explain: (_, volume, attachments) =>
    attachments.map((attachment) => {
      if (isTerminating(attachment)) return onObject(attachment);
      const node = code(factsOf(attachment, 'attachment')?.nodeName ?? '', attachment);
      return onCause(
        causeOf(
          'volume-attached',
          attachment,
          say`${volume} is still attached to Node ${node} by ${attachment}.`,
          {
            advice: say`Stop whatever uses the volume on that Node, and Kubernetes detaches it. The attachment must go before the volume.`,
          },
        ),
      );
    }),
};

/** The Pods on its Node that keep a volume attached. */
function usersOf(context: Context, attachment: ObjectRecord): ObjectRecord[] {
  const { volumeName = '', nodeName } = factsOf(attachment, 'attachment') ?? {};
  const claim = factsOf(
    (context.before ?? context).graph.named(VOLUME, undefined, volumeName),
    'volume',
  )?.claim;
  return (claim ? podsMounting(context, claim) : []).filter((pod) => {
    const facts = podFactsOf(context, pod.uid);
    return facts !== undefined && facts.nodeName === nodeName && !hasEnded(facts);
  });
}

/** Where it has none, its Pods' facts need not be fetched. */
const hasAttachments = lookup((context, namespace) =>
  context.graph
    .ofKind(CLAIM, namespace)
    .some((claim) => context.graph.indexedCount('attachments', factsOf(claim, 'claim')?.volumeName) > 0),
);

/** A volume that no Pod on the Node needs is detached: `reconcile` in pkg/controller/volume/attachdetach/reconciler. */
export const detach: Reconciler = {
  watch({ context, before }, event) {
    const { namespace, uid } = event.before;
    if (!isGone(event, POD) || !hasAttachments(before, namespace)) return [];
    return (podFactsOf(before, uid)?.claims ?? []).flatMap((name) => {
      const volume = volumeOf(before, before.graph.named(CLAIM, namespace, name));
      return volume ? context.graph.indexed('attachments', volume.name) : [];
    });
  },

  reconcile(client, attachment) {
    const { context, before } = client;
    const node = before.graph.named(NODE, undefined, factsOf(attachment, 'attachment')?.nodeName ?? '');
    const former = usersOf(before, attachment);
    const isManaged = !node || CONTROLLER_ATTACHES in node.annotations;
    if (!isManaged || former.length === 0 || usersOf(context, attachment).length > 0) return;
    // A replacement may land on the same Node in time to keep it.
    if (!former.some((pod) => isReplaced(context, pod)) || client.maybe()) client.delete(attachment);
  },
};
