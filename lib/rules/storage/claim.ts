// Any scheduled Pod that names a claim holds it: `podUsesPVCForDeletion` in pkg/controller/volume/pvcprotection.
import { type Context, entries, memoized } from '@/lib/graph/context';
import { areAllPodsSeen, type DescribedPod, podFactsOf, podsIn } from '@/lib/graph/pods';
import { factsOf, hasEnded } from '@/lib/model/objects/facts';
import { CLAIM_PROTECTION } from '@/lib/model/objects/finalizers';
import { CLAIM, POD } from '@/lib/model/objects/kinds';
import { controllerUidOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import { causeOf, deleteFix } from '@/lib/rules/cause';
import { awaitsKubelet, graceWait, isInGrace, kubeletWaits } from '@/lib/rules/nodes/kubelet';
import type { Guard } from '@/lib/rules/rule';
import { unseen } from '@/lib/rules/wait';
import { onUser } from './users';

/** A Pod in a dump carries its facts, and holds its claims whether or not the dump has all the others. */
function savedPodsIn({ graph }: Context, namespace: string): DescribedPod[] {
  return graph.ofKind(POD, namespace).flatMap((pod) => {
    const facts = factsOf(pod, 'pod');
    return facts ? [{ pod, facts }] : [];
  });
}

/** As a list it can be compared, so a Pod that mounts no claim disturbs nothing. */
const mountsIn = memoized((context, namespace): { claim: string; uid: string }[] =>
  (podsIn(context, namespace) ?? savedPodsIn(context, namespace)).flatMap(({ pod: { uid }, facts }) =>
    facts.nodeName ? [...new Set(facts.claims)].map((claim) => ({ claim, uid })) : [],
  ),
);

const mountsOf = entries((context, namespace) =>
  Map.groupBy(mountsIn(context, namespace), ({ claim }) => claim),
);

/** The scheduled Pods that name it. Deletions add none, so a forecast goes by those from before its action. */
export function podsMounting(context: Context, claim: { namespace?: string; name: string }): ObjectRecord[] {
  const mounts = mountsOf(context.before ?? context, claim.namespace ?? '', claim.name) ?? [];
  return mounts.flatMap(({ uid }) => context.graph.object(uid) ?? []);
}

/** A Pod that has shut down lets go of its ephemeral claims, or the two would wait for each other. */
function holds(context: Context, pod: ObjectRecord, claim: ObjectRecord): boolean {
  if (!podFactsOf(context, pod.uid)?.ephemeralClaims.includes(claim.name)) return true;
  return controllerUidOf(claim) === pod.uid && (!isTerminating(pod) || awaitsKubelet(pod));
}

export const claimProtection: Guard = {
  handles: ({ groupKind }, finalizer) => finalizer === CLAIM_PROTECTION && groupKind === CLAIM,

  awaitedKinds: [],

  awaited: (context, claim) => podsMounting(context, claim).filter((pod) => holds(context, pod, claim)),

  explain(context, claim, pods) {
    if (pods.length === 0 && !areAllPodsSeen(context.before ?? context, claim.namespace))
      return [unseen(context, claim, [POD])];
    return pods.flatMap((pod) => {
      const facts = podFactsOf(context, pod.uid);
      // This claim waits only for the Pod to shut down, so a Pod that also waits for the claim is in no deadlock.
      if (facts?.ephemeralClaims.includes(claim.name) && awaitsKubelet(pod) && pod.finalizers.length > 0)
        return isInGrace(context, pod) ? graceWait(pod) : kubeletWaits(context, pod);
      const finished = facts && hasEnded(facts) ? ' (finished, but that counts)' : '';
      const summary = say`${claim} is in use by ${pod}${finished}, and is protected for as long as that Pod exists.`;
      const advice = say`Delete the Pod, if the data really is to go.`;
      return onUser(
        context,
        pod,
        causeOf('claim-in-use', pod, summary, { permanent: true, advice, fixes: [deleteFix(pod)] }),
      );
    });
  },
};
