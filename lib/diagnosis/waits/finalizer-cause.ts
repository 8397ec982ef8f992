import { causeOf, removeFinalizerFix } from '@/lib/rules/cause';
import { type Context, memoized } from '@/lib/graph/context';
import { isPauseAnnotation } from '@/lib/model/objects/annotations';
import { factsOf } from '@/lib/model/objects/facts';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { code, quote, say, type Sentence } from '@/lib/model/text/sentence';
import { eventsBeside } from '@/lib/model/diagnosis/signals';
import { holdOf } from '@/lib/rules/requests/removal';
import type { Judgement } from '@/lib/model/controllers/verdict';

const WHOSE: Record<Judgement['basis'], string> = {
  'built-in': 'which Kubernetes has not removed yet',
  'target-gone': 'whose target is gone',
  running: 'whose controller is running',
  acted: 'whose controller was active lately',
  'not-running': 'whose controller is installed but not running',
  'no-rights': 'whose controller runs but has no right to update it',
  'not-leading': 'whose controller runs but is not the leader',
  uninstalled: 'whose controller was uninstalled',
  'may-run-elsewhere': 'whose controller may run outside this cluster',
  incomplete: 'whose controller could not be fully searched for',
  'no-trace': 'whose controller could not be identified',
};

const ADVICE: Record<Judgement['verdict'], Sentence> = {
  dead: say`No controller will remove it. Do its clean-up by hand if that matters, then remove this one finalizer.`,
  down: say`Bring the controller back, and it finishes the clean-up itself.`,
  alive: say`Wait, and see this object's conditions and Events and the controller's log for what holds it up. An upgraded controller may also have stopped handling this name.`,
  unknown: say`Find out where its controller runs before you remove it: its clean-up would be skipped.`,
};

export function pauseOf(record: ObjectRecord): string | undefined {
  return Object.entries(record.annotations).find(([key, value]) => isPauseAnnotation(key, value))?.[0];
}

const isNamespaceTerminating = memoized(
  ({ graph }, name) => graph.named(NAMESPACE, undefined, name)?.deletedAt !== undefined,
);

function adviceFor(
  context: Context,
  record: ObjectRecord,
  { verdict, basis, controller, remedy }: Judgement,
  hasRemark: boolean,
): Sentence {
  if (remedy) return remedy;
  if (basis === 'built-in' && verdict !== 'alive')
    return say`Check that kube-controller-manager is running, and read its log. If it has missed this object, remove the finalizer.`;
  const pause = pauseOf(record);
  const detachError = factsOf(record, 'attachment')?.detachError;
  if (pause && verdict !== 'dead')
    return say`It is paused by the annotation ${code(pause, record)}, which also stops clean-up. Remove that annotation.`;
  if (detachError && verdict !== 'dead')
    return say`Detaching fails with ${quote(detachError, record)}. Fix that first.`;
  const home = controller?.object.namespace;
  if (
    home !== undefined &&
    (verdict === 'dead' || verdict === 'down') &&
    isNamespaceTerminating(context, home)
  ) {
    return say`Its controller goes with the namespace ${code(home, controller?.object)}, which is being deleted and accepts nothing new. Run it from another namespace, or do its clean-up by hand and remove this one finalizer.`;
  }
  if (hasRemark && verdict === 'alive')
    return say`Put right what it reports, and its controller finishes by itself. Removing the finalizer would skip the clean-up.`;
  return ADVICE[verdict];
}

/** The controller's own words. Only who may see Events gets an Event's. */
function remarkOn(
  context: Context,
  record: ObjectRecord,
  { name, verdict, basis }: Judgement,
): Sentence | undefined {
  const remark =
    verdict === 'dead' || basis === 'built-in' ? undefined : holdOf(context, record, name)?.remark;
  if (!remark) return undefined;
  const [what, source] =
    remark.from === 'event' ? ['An Event', eventsBeside(record)] : ['Its status', record];
  return say`${what} says ${quote(remark.message, source)} (${code(remark.reason, source)}).`;
}

/** An object held by a finalizer, or one that will be when it is deleted. */
export function finalizerCause(context: Context, record: ObjectRecord, judgement: Judgement): Cause {
  const { name: finalizer, verdict, basis } = judgement;
  const held = isTerminating(record) ? 'is held by' : 'will be held by';
  const remark = remarkOn(context, record, judgement);
  const summary = say`${record} ${held} ${code(finalizer, record)}, ${WHOSE[basis]}.${remark ? say` ${remark}` : ''}`;
  return causeOf('finalizer', record, summary, {
    shared: finalizer,
    finalizer,
    judgement,
    permanent: verdict === 'dead',
    advice: adviceFor(context, record, judgement, remark !== undefined),
    fixes: [removeFinalizerFix(record, finalizer)],
  });
}
