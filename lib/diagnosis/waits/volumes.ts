import { causeOf, deleteFix } from '@/lib/diagnosis/cause';
import type { Context } from '@/lib/graph/context';
import { podsIn } from '@/lib/graph/pods';
import { factsOf, hasEnded } from '@/lib/model/facts';
import type { Cause } from '@/lib/model/finding';
import { ATTACHMENT, CLAIM, POD, VOLUME } from '@/lib/model/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import { compareRefs } from '@/lib/model/ref';
import { code, say } from '@/lib/model/sentence';
import { emptyingSince } from './containers';
import { uncollectedWaits } from './dependents';
import { onCause, onObject, unseen, type Wait } from './wait';

/** A user that is on its way out is waited for; one that nobody has deleted is the cause. */
function onUser(context: Context, user: ObjectRecord, cause: Cause): Wait {
  const isLeaving =
    isTerminating(user) ||
    emptyingSince(context, user.namespace) !== undefined ||
    uncollectedWaits(context, user).length > 0;
  return isLeaving ? onObject(user) : onCause(cause);
}

/** Any scheduled Pod that names the claim holds it, even a finished one. */
export function claimWaits(context: Context, claim: ObjectRecord): Wait[] {
  const pods = podsIn(context, claim.namespace);
  if (!pods) return [unseen(claim, [POD])];
  return pods
    .filter(({ pod, facts }) => {
      const isShutDown = isTerminating(pod) && !pod.gracePeriodSeconds;
      const isEphemeral = facts.ephemeralClaims.includes(claim.name);
      return facts.nodeName && (isEphemeral ? !isShutDown : facts.claims.includes(claim.name));
    })
    .map(({ pod, facts }) => {
      const finished = hasEnded(facts) ? ' (finished, but that counts)' : '';
      return onUser(
        context,
        pod,
        causeOf(
          'claim-in-use',
          pod,
          say`${claim} is in use by ${pod}${finished}, and is protected for as long as that Pod exists.`,
          {
            permanent: true,
            advice: say`Delete the Pod, if the data really is to go.`,
            fixes: [deleteFix(pod)],
          },
        ),
      );
    });
}

export function boundVolumeWaits(context: Context, volume: ObjectRecord): Wait[] {
  const { phase, claim: claimed } = factsOf(volume, 'volume') ?? {};
  if (phase !== 'Bound' || !claimed) return [];
  const claim = context.graph.named(CLAIM, claimed.namespace, claimed.name);
  if (!claim) return context.graph.isLive(CLAIM, claimed.namespace) ? [] : [unseen(volume, [CLAIM])];
  return [
    onUser(
      context,
      claim,
      causeOf(
        'volume-bound',
        claim,
        say`${volume} is bound to ${claim}, and is protected until that claim is deleted.`,
        {
          permanent: true,
          advice: say`Delete the claim, if the data really is to go.`,
          fixes: [deleteFix(claim)],
        },
      ),
    ),
  ];
}

/** If the volume went first, its attachment could never detach. */
export function attachmentWaits({ graph }: Context, volume: ObjectRecord): Wait[] {
  if (volume.groupKind !== VOLUME) return [];
  if (!graph.isLive(ATTACHMENT)) return [unseen(volume, [ATTACHMENT])];
  return graph
    .indexed('attachments', volume.name)
    .sort(compareRefs)
    .map((attachment) => {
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
    });
}

export function attributesClassWaits(context: Context, attributesClass: ObjectRecord): Wait[] {
  return [VOLUME, CLAIM]
    .flatMap((groupKind) => context.graph.ofKind(groupKind).sort(compareRefs))
    .filter((user) =>
      (factsOf(user, 'volume') ?? factsOf(user, 'claim'))?.attributesClasses.includes(attributesClass.name),
    )
    .map((user) =>
      onUser(
        context,
        user,
        causeOf('class-in-use', user, say`${attributesClass} is in use by ${user}.`, {
          shared: attributesClass.uid,
          permanent: true,
          advice: say`Move it to another class, or delete it.`,
        }),
      ),
    );
}
