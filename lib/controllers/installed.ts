import { type Context, memoized } from '@/lib/graph/context';
import { isStaticPod } from '@/lib/graph/controller-keys';
import { podFactsOf } from '@/lib/graph/pods';
import { factsOf, hasEnded, type WorkloadFacts } from '@/lib/model/objects/facts';
import { CRON_JOB, JOB, POD } from '@/lib/model/objects/kinds';
import { controllerUidOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import type { Controller } from './controller';
import { electionsOf, isStillWritten } from './elections';

type Health = Pick<Controller, 'state' | 'evidence'>;

function down(why: Sentence): Health {
  return { state: 'down', evidence: [why] };
}

export function podsUnder({ graph }: Context, { uid }: Ref): ObjectRecord[] {
  return [
    ...graph.dependents(uid).flatMap((child) => [child, ...graph.dependents(child.uid)]),
    graph.object(uid),
  ]
    .flatMap((record) => (record?.groupKind === POD ? record : []))
    .sort(compareRefs);
}

function healthOfPod(context: Context, pod: ObjectRecord): Health | undefined {
  const facts = podFactsOf(context, pod.uid);
  if (!facts) return { state: 'unseen', evidence: [say`The state of ${pod} has not been read.`] };
  if (hasEnded(facts) || (isTerminating(pod) && !facts.ready)) return undefined;
  // In a forecast every grace period has run out.
  if (context.before && isTerminating(pod)) return down(say`${pod} is deleted.`);
  if (facts.ready) return { state: 'running', evidence: [say`${pod} is running and ready.`] };
  return down(say`${pod} is not ready${facts.trouble ? say`: ${code(facts.trouble, pod)}` : ''}.`);
}

function healthOf(context: Context, workload: ObjectRecord, facts: WorkloadFacts): Health | undefined {
  if (facts.readyReplicas > 0) return { state: 'running', evidence: [say`${workload} is running.`] };
  const isIdle = facts.replicas === 0;
  if (workload.groupKind === JOB && isIdle) return undefined;
  if (workload.groupKind === CRON_JOB)
    return down(say`${workload} ${isIdle ? 'is suspended' : 'is between runs'}.`);
  if (isIdle) return down(say`${workload} is scaled to zero.`);
  const [pod] = podsUnder(context, workload);
  const trouble = pod && podFactsOf(context, pod.uid)?.trouble;
  return down(say`${workload} has no ready Pod${trouble ? say`: ${pod} is in ${code(trouble, pod)}` : ''}.`);
}

/** A workload or Pod as a controller. Nothing for one that has finished. */
export const installedAs = memoized((context, uid): Controller | undefined => {
  const record = context.graph.object(uid);
  if (!record) return undefined;
  const workload = factsOf(record, 'workload');
  const facts = workload ?? podFactsOf(context, uid);
  const health = workload ? healthOf(context, record, workload) : healthOfPod(context, record);
  if (!health) return undefined;
  const lastWrite = Math.max(record.createdAt, ...record.managers.map(({ at = 0 }) => at));
  const controller = {
    ...health,
    object: refOf(record),
    programs: facts?.programs ?? [],
    account: facts && !isStaticPod(record) ? `${record.namespace ?? ''}/${facts.serviceAccount}` : undefined,
    createdAt: record.createdAt,
    ownerUid: controllerUidOf(record),
    stoppedAt: health.state === 'down' ? lastWrite : undefined,
  };
  const elections = electionsOf(context, controller);
  // A leader works whether or not its Pod is ready.
  const renewed =
    health.state === 'down' &&
    !context.before &&
    elections.find(
      ({ lease, lapsedAt, durationMs }) =>
        lapsedAt === undefined && isStillWritten(context, lease, lastWrite, durationMs),
    );
  if (!renewed) return { ...controller, elections };
  const evidence = [say`${record} has no ready Pod, but still renews ${renewed.lease}.`];
  return { ...controller, elections, state: 'running', stoppedAt: undefined, evidence };
});
