import { cut, isOrderly, ranked } from '@/lib/diagnosis/cause';
import { type Context, isoTime, knownAs } from '@/lib/diagnosis/context';
import { judge } from '@/lib/diagnosis/verdicts/judge';
import { admissionOf } from '@/lib/diagnosis/waits/admission';
import { contentsOf } from '@/lib/diagnosis/waits/containers';
import { finalizerCause } from '@/lib/diagnosis/waits/finalizer-cause';
import { isInGrace } from '@/lib/diagnosis/waits/kubelet';
import { storyOf } from '@/lib/diagnosis/waits/story';
import { isStuck, pathTo, type Step, trace } from '@/lib/diagnosis/waits/trace';
import type { Deletion } from '@/lib/model/detail';
import type { Cause } from '@/lib/model/finding';
import { NAMESPACE } from '@/lib/model/kinds';
import { deletionBegan, isTerminating, type ObjectRecord } from '@/lib/model/record';
import { refOf } from '@/lib/model/ref';
import { say } from '@/lib/model/sentence';

/** The objects that must go later, and whose own troubles have not begun. */
function queuedBehind(context: Context, steps: Step[], causes: Cause[]): ObjectRecord[] {
  const users = causes.filter(({ reason }) => reason === 'claim-in-use' || reason === 'volume-bound');
  return [
    ...users.flatMap(({ object }) => context.graph.object(object.uid) ?? []),
    ...steps.flatMap(({ record }) => {
      if (!isTerminating(record) || isInGrace(context, record)) return [record];
      if (record.groupKind !== NAMESPACE) return [];
      const { now, later } = contentsOf(context, record);
      return [...now, ...later].filter((content) => !isTerminating(content));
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
  const traced = trace(context, [record]);
  const steps = [...traced.values()];
  const all = ranked(steps.flatMap((step) => step.causes));
  const causes = all.some((cause) => !isOrderly(cause)) ? all.filter((cause) => !isOrderly(cause)) : all;
  const start = traced.get(record.uid);
  const [first] = causes;
  if (!start) return null;

  const path = first ? pathTo(start, first) : [start];
  const present = new Set(causes.map(({ key, object }) => `${key} ${object.uid}`));
  const ahead = queuedBehind(context, steps, causes).flatMap((queued) => troublesAhead(context, queued));
  return {
    state: isStuck(context, start) ? 'stuck' : 'deleting',
    since: isoTime(deletionBegan(record)),
    story: first ? storyOf(say`It`, path, first) : say`It is being deleted.`,
    path: path.map((step) => refOf(step.record)),
    causes: cut(causes),
    causeCount: causes.length,
    next: cut(ranked(ahead.filter(({ key, object }) => !present.has(`${key} ${object.uid}`)))),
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
