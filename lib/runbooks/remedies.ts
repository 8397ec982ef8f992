// What a runbook does about each cause. No I/O.
import { judgeUnlessStalled } from '@/lib/diagnosis/waits/stalled';
import { lastingSteps, type Step, trace } from '@/lib/diagnosis/waits/trace';
import { waitsOf } from '@/lib/diagnosis/waits/waits';
import type { Steps } from '@/lib/async/steps';
import type { Context } from '@/lib/graph/context';
import type { Action } from '@/lib/model/actions/action';
import type { Judgement, Verdict } from '@/lib/model/controllers/verdict';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { factsOf } from '@/lib/model/objects/facts';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import { isOrderly, isRefusal } from '@/lib/rules/cause';
import { admissionOf } from '@/lib/rules/requests/admission';
import { updateRefusals } from '@/lib/rules/requests/refusals';
import { isBackendUninstalled } from '@/lib/rules/requests/uninstalled';

/** From the least reason to leave a finalizer alone to the most. */
const VERDICTS: readonly Verdict[] = ['dead', 'unknown', 'down', 'alive'];

export interface Remedy {
  /** Equal for the remedies that make one step. */
  key: string;
  cause: Cause;
  target: Ref;
  /** On `target` alone. Absent if there is no right fix among the actions. */
  action?: Action;
  /** The action is taken unless it is left out. Any other is taken only if it is added. */
  isRight: boolean;
  finalizer?: string;
  verdict?: Verdict;
  /** Its controller is alive, and has not had its turn yet. */
  isExpected?: boolean;
  /** The cluster is ready for the action now, and not only once Kubernetes has got further. */
  isDue: boolean;
}

export interface Surroundings {
  /** The cluster after the steps so far. */
  context: Context;
  before: Context;
  sees: (object: Ref) => boolean;
}

/** Its object has the API server call a backend that does not answer. */
export function isOfCaller({ reason }: Cause): boolean {
  return reason === 'admission-webhook' || reason === 'api-service';
}

export function isMoreAlive(verdict: Verdict | undefined, other: Verdict | undefined): boolean {
  return VERDICTS.indexOf(verdict ?? 'dead') > VERDICTS.indexOf(other ?? 'dead');
}

/** The more cautious of the verdicts now and after the steps so far: a controller that is yet to go is not dead. */
export function cautiousJudgement(
  { context, before }: Surroundings,
  holder: ObjectRecord,
  finalizer: string,
  then = judgeUnlessStalled(context, holder, finalizer),
): Judgement {
  const now = judgeUnlessStalled(before, before.graph.object(holder.uid) ?? holder, finalizer);
  return isMoreAlive(now.verdict, then.verdict) || now.stale ? now : then;
}

/** It has been stuck on this finalizer with nothing else in its controller's way. */
function hasHadItsTurn(before: Context, uid: string, finalizer: string): boolean {
  const { stuck = false, causes = [] } = lastingSteps(before).get(uid) ?? {};
  return stuck && causes.some((cause) => cause.finalizer === finalizer) && !causes.some(isRefusal);
}

function finalizerRemedy(around: Surroundings, step: Step, cause: Cause, finalizer: string): Remedy[] {
  const { context, before } = around;
  const holder = context.graph.object(cause.object.uid) ?? step.record;
  const then = cause.judgement ?? judgeUnlessStalled(context, holder, finalizer);
  const isDead = then.verdict === 'dead';
  const verdict =
    isDead && cautiousJudgement(around, holder, finalizer, then).verdict !== 'dead'
      ? 'unknown'
      : then.verdict;
  const isRefused = step.causes.some(isRefusal);
  // It surfaces once the refusal is out of the way. A controller that is down is often the refusal's cause too.
  if (isRefused && verdict !== 'down') return [];
  const live = before.graph.object(holder.uid);
  return [
    {
      key: `${cause.reason} ${finalizer} ${holder.groupKind} ${verdict} ${String(isRefused)}`,
      cause,
      target: holder,
      action: isRefused ? undefined : cause.fixes[0]?.action,
      isRight: verdict === 'dead',
      finalizer,
      verdict,
      isExpected:
        verdict === 'alive' && cause.reason === 'finalizer' && !hasHadItsTurn(before, holder.uid, finalizer),
      isDue: live !== undefined && isTerminating(live),
    },
  ];
}

function refusalsOf(context: Context, { type }: Action, target: ObjectRecord): Cause[] {
  return type === 'delete'
    ? admissionOf(context, target, 'DELETE', 0).refusals
    : updateRefusals(context, target, 0);
}

function remediesOf(around: Surroundings, step: Step, cause: Cause, mayRefer = true): Remedy[] {
  const { context, before, sees } = around;
  const manual = { key: cause.key, cause, target: cause.object, isRight: false, isDue: false };
  // To drop the reference reaches the same goal as deleting the dependent, which Kubernetes would never have done.
  const action = cause.fixes.at(cause.reason === 'uncollectable-dependent' ? -1 : 0)?.action;
  const target = context.graph.object(action?.uids[0] ?? '');
  if (!action || !target || !sees(target)) return [manual];
  if (action.type === 'remove-finalizer') return finalizerRemedy(around, step, cause, action.finalizer);

  const isCaller = isOfCaller(cause);
  if (isCaller && !isBackendUninstalled(context, target)) return [manual];
  const refusals = refusalsOf(context, action, target);
  if (refusals.length > 0)
    return mayRefer ? refusals.flatMap((refusal) => remediesOf(around, step, refusal, false)) : [manual];
  // A Node that reports itself not Ready has a kubelet, so its machine is on.
  const isRight = isCaller || (cause.permanent && factsOf(target, 'node')?.ready !== 'False');
  // Whether a machine is off is known of each Node apart.
  const apart =
    cause.reason === 'node-unreachable' ? target.uid : 'ownerUid' in action ? action.ownerUid : '';
  return [
    {
      key: `${cause.reason} ${action.type} ${target.groupKind} ${apart} ${String(isRight)}`,
      cause,
      target,
      action,
      isRight,
      isDue: !isCaller || isBackendUninstalled(before, target),
    },
  ];
}

/** For all that holds these deletions, and for nothing else. */
export function* remediesFor(around: Surroundings, roots: readonly ObjectRecord[]): Steps<Remedy[]> {
  const { context } = around;
  // In steps, and wider than the first waits, since a namespace may hold thousands.
  for (const { uid } of roots)
    for (const wait of waitsOf(context, uid))
      if (wait.on === 'object') yield waitsOf(context, wait.object.uid);
  const remedies: Remedy[] = [];
  for (const step of trace(context, roots).values()) {
    for (const cause of step.causes) if (!isOrderly(cause)) remedies.push(...remediesOf(around, step, cause));
    yield;
  }
  return remedies;
}
