import { cut, isOrderly, isSameCause, ranked } from '@/lib/rules/cause';
import { knownAs } from '@/lib/controllers/catalogue/catalogue';
import { type Context, isoTime } from '@/lib/graph/context';
import { judge } from '@/lib/controllers/judge';
import { admissionOf } from '@/lib/rules/requests/admission';
import { finalizerCause } from '@/lib/diagnosis/waits/finalizer-cause';
import { isInGrace } from '@/lib/rules/nodes/kubelet';
import { storyOf } from '@/lib/diagnosis/waits/story';
import { pathTo, type Step, stepOf, stepsFrom } from '@/lib/diagnosis/waits/trace';
import type { Deletion } from '@/lib/model/diagnosis/detail';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { deletionBegan, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { refOf } from '@/lib/model/objects/ref';
import { say } from '@/lib/model/text/sentence';

/** The objects that must go later, and whose own troubles have not begun. */
function queuedBehind(context: Context, steps: Step[], causes: Cause[]): ObjectRecord[] {
  const users = causes.filter(({ reason }) => ['claim-in-use', 'volume-bound', 'in-use'].includes(reason));
  return [
    ...users.flatMap(({ object }) => context.graph.object(object.uid) ?? []),
    ...steps.flatMap(({ record }) => {
      if (!isTerminating(record) || isInGrace(context, record)) return [record];
      if (record.groupKind !== NAMESPACE) return [];
      return context.graph.inNamespace(record.name).filter((content) => !isTerminating(content));
    }),
  ];
}

function troublesAhead(context: Context, record: ObjectRecord): Cause[] {
  const judgements = record.finalizers.map((finalizer) => judge(context, record, finalizer));
  // No dry run is spent on what is not due yet.
  const operations = record.finalizers.length > 0 ? (['DELETE', 'UPDATE'] as const) : (['DELETE'] as const);
  return [
    ...judgements
      .filter(({ verdict }) => verdict !== 'alive')
      .map((judgement) => finalizerCause(context, record, judgement)),
    ...operations.flatMap((operation) => admissionOf(context, record, operation, Infinity).refusals),
  ];
}

export function deletionOf(context: Context, record: ObjectRecord): Deletion | null {
  if (!isTerminating(record)) return null;
  const start = stepOf(context, record);
  if (!start) return null;
  const steps = stepsFrom(start);
  const all = ranked(steps.flatMap((step) => step.causes));
  const causes = all.some((cause) => !isOrderly(cause)) ? all.filter((cause) => !isOrderly(cause)) : all;

  const [first] = causes;

  const path = first ? pathTo(start, first) : [start];
  const shown = cut(causes);
  const ahead = queuedBehind(context, steps, causes).flatMap((queued) => troublesAhead(context, queued));
  return {
    state: start.stuck ? 'stuck' : 'deleting',
    since: isoTime(deletionBegan(record)),
    ageUnknown: context.isUndated || undefined,
    story: first ? storyOf(say`It`, path, first) : say`It is being deleted.`,
    path: path.map((step) => refOf(step.record)),
    causes: shown,
    causeCount: causes.length,
    next: cut(ranked(ahead.filter((later) => !shown.some((cause) => isSameCause(cause, later))))),
    clearsByItself: path.toReversed().flatMap(({ record: object, waits }) => {
      const held = new Set(
        waits.flatMap((wait) => (wait.on === 'cause' && wait.cause.finalizer ? [] : (wait.finalizer ?? []))),
      );
      return [...held]
        .filter((finalizer) => knownAs(context, finalizer, object.groupKind)?.entry.builtIn)
        .map((finalizer) => ({ object: refOf(object), finalizer }));
    }),
  };
}
