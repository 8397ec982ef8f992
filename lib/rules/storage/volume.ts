// A volume and its claim: `syncVolume` and `reclaimVolume` in pkg/controller/volume/persistentvolume.
import type { Context } from '@/lib/graph/context';
import { factsOf } from '@/lib/model/objects/facts';
import { ATTACHMENT, CLAIM, VOLUME } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { causeOf, deleteFix } from '@/lib/rules/cause';
import { isGone } from '@/lib/rules/events';
import type { Guard, Reconciler } from '@/lib/rules/rule';
import { unseen } from '@/lib/rules/wait';
import { onUser } from './users';

/** Each is removed only once the volume is no longer bound. */
const FINALIZERS = [
  'kubernetes.io/pv-protection',
  'kubernetes.io/pv-controller',
  'external-provisioner.volume.kubernetes.io/finalizer',
];

/** A claim that was made again under the same name is another claim. */
export function boundClaimOf({ graph }: Context, volume: ObjectRecord): ObjectRecord | undefined {
  const { phase, claim: bound } = factsOf(volume, 'volume') ?? {};
  const claim = phase === 'Bound' && bound ? graph.named(CLAIM, bound.namespace, bound.name) : undefined;
  return (bound?.uid ?? claim?.uid) === claim?.uid ? claim : undefined;
}

export function volumeOf({ graph }: Context, claim: ObjectRecord | undefined): ObjectRecord | undefined {
  const name = factsOf(claim, 'claim')?.volumeName;
  return name ? graph.named(VOLUME, undefined, name) : undefined;
}

/** Whether its data is destroyed once its claim has gone. */
export function isReclaimed(volume: ObjectRecord): boolean {
  return ['Delete', 'Recycle'].includes(factsOf(volume, 'volume')?.reclaimPolicy ?? '');
}

export function isReleased(volume: ObjectRecord): boolean {
  return factsOf(volume, 'volume')?.phase === 'Released';
}

export const volumeProtection: Guard = {
  handles: ({ groupKind }, finalizer) => groupKind === VOLUME && FINALIZERS.includes(finalizer),

  awaitedKinds: [],

  awaited: (context, volume) => [boundClaimOf(context, volume) ?? []].flat(),

  explain(context, volume, [claim]) {
    if (!claim) {
      const { phase, claim: bound } = factsOf(volume, 'volume') ?? {};
      return phase === 'Bound' && bound && !context.graph.isLive(CLAIM, bound.namespace)
        ? [unseen(context, volume, [CLAIM])]
        : [];
    }
    const summary = say`${volume} is bound to ${claim}, and is protected until that claim is deleted.`;
    const advice = say`Delete the claim, if the data really is to go.`;
    return [
      onUser(
        context,
        claim,
        causeOf('volume-bound', claim, summary, { permanent: true, advice, fixes: [deleteFix(claim)] }),
      ),
    ];
  },
};

export const reclaim: Reconciler = {
  watch({ context, before }, event) {
    // `canDeleteVolume` in external-provisioner refuses while an attachment is left.
    if (isGone(event, ATTACHMENT)) {
      const attached = context.graph.named(
        VOLUME,
        undefined,
        factsOf(event.before, 'attachment')?.volumeName ?? '',
      );
      return attached && isReleased(attached) ? [attached] : [];
    }
    const volume = isGone(event, CLAIM) ? volumeOf(context, event.before) : undefined;
    return volume && boundClaimOf(before, volume)?.uid === event.before.uid ? [volume] : [];
  },

  reconcile(client, volume) {
    const facts = factsOf(volume, 'volume');
    if (facts?.reclaimPolicy !== 'Delete' || facts.deleter === 'nobody') return;
    if (facts.deleter === 'kubernetes') client.delete(volume);
    else client.afterwards(volume, (current) => client.delete(current));
  },

  backlog: ({ graph }) => graph.ofKind(VOLUME).filter(isReleased),
};
