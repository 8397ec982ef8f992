import { type Context, isoTime } from '@/lib/graph/context';
import { podFactsOf } from '@/lib/graph/pods';
import type { Change } from '@/lib/model/change';
import { factsOf, hasEnded, type PodFacts } from '@/lib/model/facts';
import { CRON_JOB, JOB, POD } from '@/lib/model/kinds';
import type { ObjectRecord } from '@/lib/model/record';
import { compareRefs, type Ref, refOf } from '@/lib/model/ref';
import { code, say, type Sentence } from '@/lib/model/sentence';
import type { Controller, Evidence } from '@/lib/model/verdict';

/** What one clue to a controller shows of it. */
export interface Presence {
  object: Ref;
  /** `unseen`: its Pods have not been read. */
  state: Controller['state'] | 'unseen';
  /** What it goes by, to match with field managers. */
  names: string[];
  evidence: Evidence[];
  /** It is gone, and left proof of that. */
  trace?: boolean;
  /** It was not running after this moment. */
  stoppedAt?: number;
}

export function at(moment: number | undefined, sentence: Sentence): Evidence {
  return moment === undefined ? sentence : { ...sentence, at: isoTime(moment) };
}

function lastWriteTo(record: ObjectRecord): number {
  return Math.max(record.createdAt, ...record.managers.map((manager) => manager.at ?? 0));
}

export function podPresence(pod: ObjectRecord, facts: PodFacts | undefined): Presence | undefined {
  const known = { object: refOf(pod), names: facts ? [pod.name, facts.serviceAccount] : [pod.name] };
  if (!facts) return { ...known, state: 'unseen', evidence: [say`The state of ${pod} has not been read.`] };
  if (hasEnded(facts)) return undefined;
  if (facts.ready) return { ...known, state: 'running', evidence: [say`${pod} is running and ready.`] };
  const why = facts.trouble ? say`: ${code(facts.trouble, pod)}` : '';
  return {
    ...known,
    state: 'down',
    stoppedAt: lastWriteTo(pod),
    evidence: [say`${pod} is not ready${why}.`],
  };
}

function podsUnder({ graph }: Context, workload: ObjectRecord): ObjectRecord[] {
  return graph
    .dependents(workload.uid)
    .flatMap((child) => (child.groupKind === POD ? [child] : graph.dependents(child.uid)))
    .filter((record) => record.groupKind === POD)
    .sort(compareRefs);
}

/** Nothing for a Job or a Pod that has finished: it is no installed controller. */
export function workloadPresence(context: Context, workload: ObjectRecord): Presence | undefined {
  const facts = factsOf(workload, 'workload');
  if (!facts) return podPresence(workload, podFactsOf(context, workload.uid));
  const known = { object: refOf(workload), names: [workload.name, facts.serviceAccount, ...facts.programs] };
  if (facts.readyReplicas > 0)
    return { ...known, state: 'running', evidence: [say`${workload} is running.`] };
  if (workload.groupKind === JOB && facts.replicas === 0) return undefined;

  const down = { ...known, state: 'down', stoppedAt: lastWriteTo(workload) } as const;
  if (workload.groupKind === CRON_JOB) {
    const why = facts.replicas === 0 ? 'is suspended' : 'is between runs';
    return { ...down, evidence: [say`${workload} ${why}.`] };
  }
  if (facts.replicas === 0) return { ...down, evidence: [say`${workload} is scaled to zero.`] };
  const [pod] = podsUnder(context, workload);
  const trouble = pod && podFactsOf(context, pod.uid)?.trouble;
  const why = trouble ? say`: ${pod} is in ${code(trouble, pod)}` : '';
  return { ...down, evidence: [say`${workload} has no ready Pod${why}.`] };
}

/** A workload may be deleted only to be created again, so its going proves nothing at first. */
export function departurePresence(
  context: Context,
  { object, at: leftAt, serviceAccount }: Change,
): Presence {
  const trace = context.passed(leftAt + context.stuckAfter);
  const sentence = trace
    ? say`${object} was deleted and has not been replaced.`
    : say`${object} has just been deleted.`;
  return {
    object,
    state: 'gone',
    names: [object.name, serviceAccount ?? object.name],
    trace,
    stoppedAt: leftAt,
    evidence: [at(leftAt, sentence)],
  };
}
