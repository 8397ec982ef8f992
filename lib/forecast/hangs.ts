import { type Step, trace } from '@/lib/diagnosis/waits/trace';
import { waitsOf } from '@/lib/diagnosis/waits/waits';
import type { Cause } from '@/lib/model/diagnosis/finding';
import type { Hang } from '@/lib/model/actions/forecast';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, groupKindOf, type Ref, refOf } from '@/lib/model/objects/ref';
import type { Steps } from '@/lib/async/steps';
import { compareUrgency, isOrderly, isRefusal } from '@/lib/rules/cause';
import { emptyingSince } from '@/lib/rules/containers/namespace';
import { definitionOf } from '@/lib/rules/requests/conversion';
import type { Simulation } from './simulation';

/** A live controller is of no use while every update to the object is refused. */
function clears({ causes }: Step, cause: Cause): boolean {
  return cause.verdict === 'alive' && !causes.some(isRefusal);
}

/** Its reference no longer resolves, so the collector gives up on it. */
function hasLostAnOwnersKind({ before, context }: Simulation, { owners }: ObjectRecord): boolean {
  return owners.map(groupKindOf).some((kind) => definitionOf(before, kind) && !definitionOf(context, kind));
}

/** The ordinary diagnosis of what an ordering has left: the ends of its chains of waits, one of each kind. */
export function* hangsOf(simulation: Simulation, sees: (object: Ref) => boolean): Steps<Hang[]> {
  const { context, overlay, refused } = simulation;
  // A Namespace tells of its own contents.
  const retried = [...refused]
    .flatMap((uid) => overlay.get(uid) ?? [])
    .filter(({ namespace }) => emptyingSince(context, namespace) === undefined);
  const roots = [
    ...simulation.stuck(),
    ...retried.filter((record) => !hasLostAnOwnersKind(simulation, record)),
  ];
  for (const { uid } of roots) yield waitsOf(context, uid);
  const steps = trace(context, roots);
  yield;
  const ends = [...steps.values()]
    .filter(({ record }) => sees(record))
    .sort((a, b) => compareRefs(a.record, b.record))
    .flatMap((step) => step.causes.filter((cause) => !isOrderly(cause)).map((cause) => ({ step, cause })));
  yield;
  const groups = Map.groupBy(
    ends,
    ({ step, cause }) => `${cause.key} ${cause.verdict ?? ''} ${String(clears(step, cause))}`,
  );
  return [...groups.values()]
    .flatMap((alike) =>
      alike.slice(0, 1).map((first) => ({ ...first, alike: new Set(alike.map(({ step }) => step)).size })),
    )
    .sort((a, b) => compareUrgency(a.cause, b.cause))
    .map(({ step, cause, alike }) => ({
      summary: cause.summary,
      parts: cause.parts,
      object: refOf(step.record),
      reason: cause.reason,
      finalizer:
        cause.finalizer ?? step.waits.find((wait) => wait.on === 'cause' && wait.cause === cause)?.finalizer,
      verdict: cause.verdict,
      clears: clears(step, cause),
      alike,
    }));
}
