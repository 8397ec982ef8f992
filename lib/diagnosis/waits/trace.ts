import { causeOf, isOrderly, isSameCause, removeFinalizerFix } from '@/lib/rules/cause';
import { type Context, hopelessAfter, memoized } from '@/lib/graph/context';
import { gathered } from '@/lib/graph/gathered';
import { FOREGROUND } from '@/lib/model/objects/finalizers';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { code, listed, say } from '@/lib/model/text/sentence';
import { guardOf } from '@/lib/rules/rules';
import type { Wait } from '@/lib/rules/wait';
import { waitsOf } from './waits';

/** One object in a web of waits. */
export interface Step {
  record: ObjectRecord;
  waits: readonly Wait[];
  next: Step[];
  /** The causes that it waits for directly, a deadlock included. */
  causes: Cause[];
  /** Somewhere below it is a cause that is not just Kubernetes at work. */
  troubled: boolean;
  /** Somewhere below it is a cause that cannot clear by itself. */
  hopeless: boolean;
  stuck: boolean;
}

interface Visited extends Step {
  /** Its place among the steps whose loop is not closed yet. */
  position: number;
}

function deadlockOf(loop: Step[]): Cause | undefined {
  const members = loop.map((step) => step.record).sort(compareRefs);
  const uids = new Set(members.map(({ uid }) => uid));
  const edges = loop
    .toSorted((a, b) => compareRefs(a.record, b.record))
    .flatMap(({ record, waits }) =>
      waits.flatMap((wait) =>
        wait.on === 'object' && uids.has(wait.object.uid)
          ? [{ owner: record, dependent: wait.object, finalizer: wait.finalizer ?? '' }]
          : [],
      ),
    );
  // A blocking reference is the cheapest edge to break. Failing that, it is the finalizer that protects least.
  const edge =
    edges.find(({ finalizer }) => finalizer === FOREGROUND) ??
    edges.find(
      ({ owner, finalizer }) =>
        finalizer !== '' && (guardOf(owner, finalizer)?.mayBeForced ?? !guardOf(owner, finalizer)),
    ) ??
    edges.find(({ owner, finalizer }) => guardOf(owner, finalizer)?.isOutside);
  if (!edge) return undefined;
  const { owner, dependent, finalizer } = edge;
  const others = members.filter(({ uid }) => uid !== owner.uid);
  const summary =
    others.length === 0
      ? say`${owner} is its own blocking dependent, so it waits for itself: a deadlock.`
      : say`${owner} is in a deadlock with ${listed(others)}: each waits for the next to go first.`;
  if (finalizer !== FOREGROUND) {
    const advice = say`Break one edge: ${owner} holds ${code(finalizer, owner)} until ${dependent} has gone. Do what is left of its clean-up by hand, and remove it.`;
    return causeOf('deadlock', owner, summary, {
      permanent: true,
      advice,
      fixes: [removeFinalizerFix(owner, finalizer)],
    });
  }
  return causeOf('deadlock', owner, summary, {
    permanent: true,
    advice: say`Break one edge: stop the reference of ${dependent} from blocking. The rest then clears by itself.`,
    fixes: [
      { label: 'Unblock one edge', action: { type: 'unblock', uids: [dependent.uid], ownerUid: owner.uid } },
    ],
  });
}

/** `members` wait for each other, or are one object; everything else that they wait for is already closed. */
function close(members: Step[]): void {
  const [first] = members;
  const deadlock = members.length > 1 || first?.next.includes(first) ? deadlockOf(members) : undefined;
  if (deadlock) members.find(({ record }) => record.uid === deadlock.object.uid)?.causes.push(deadlock);
  const troubled = members.some(
    (step) => step.causes.some((cause) => !isOrderly(cause)) || step.next.some((next) => next.troubled),
  );
  const hopeless = members.some(
    (step) => step.causes.some((cause) => cause.permanent) || step.next.some((next) => next.hopeless),
  );
  for (const step of members) {
    step.troubled = troubled;
    step.hopeless = hopeless;
  }
}

/**
 * Follows waits from `roots` to their ends. Loops are found as Tarjan's strongly connected components, without
 * recursion, since a chain of owners may be deeper than the stack.
 */
export function trace(context: Context, roots: readonly ObjectRecord[]): Map<string, Step> {
  const steps = new Map<string, Visited>();
  const open: Visited[] = [];
  const path: { step: Visited; cursor: number; lowest: number }[] = [];
  const enter = (record: ObjectRecord): Visited => {
    const waits = waitsOf(context, record.uid);
    const step: Visited = {
      record,
      waits,
      next: [],
      causes: [],
      troubled: false,
      hopeless: false,
      stuck: false,
      position: open.length,
    };
    steps.set(record.uid, step);
    path.push({ step, cursor: 0, lowest: open.length });
    open.push(step);
    return step;
  };

  for (const root of roots) {
    if (!steps.has(root.uid)) enter(root);
    for (let frame = path.at(-1); frame; frame = path.at(-1)) {
      const wait = frame.step.waits[frame.cursor++];
      if (wait?.on === 'cause') frame.step.causes.push(wait.cause);
      else if (wait) {
        const next = steps.get(wait.object.uid) ?? enter(wait.object);
        frame.step.next.push(next);
        frame.lowest = Math.min(frame.lowest, next.position);
      } else {
        path.pop();
        const parent = path.at(-1);
        if (parent) parent.lowest = Math.min(parent.lowest, frame.lowest);
        if (frame.lowest !== frame.step.position) continue;
        const members = open.splice(frame.lowest);
        for (const member of members) member.position = Infinity;
        close(members);
      }
    }
  }
  return steps;
}

function isStuck(context: Context, { record: { deletedAt }, troubled, hopeless }: Step): boolean {
  return (
    deletedAt !== undefined &&
    troubled &&
    (context.isUndated === true ||
      context.passed(deletedAt + (hopeless ? hopelessAfter(context) : context.stuckAfter)))
  );
}

function judged(context: Context, steps: Map<string, Step>): Map<string, Step> {
  for (const step of steps.values()) step.stuck = isStuck(context, step);
  return steps;
}

/** The UIDs of the deletions that are old enough to be stuck. An ordinary one ends without ever disturbing these. */
export const lasting = gathered('terminatingShards', (context, { uid, deletedAt = Infinity }) => {
  const waits = waitsOf(context, uid);
  if (context.isUndated || context.passed(deletedAt + hopelessAfter(context))) return uid;
  // This asks for the details that it would take to explain it, so that they are there in time.
  for (const wait of waits)
    if (wait.on === 'object' && !isTerminating(wait.object)) waitsOf(context, wait.object.uid);
  return undefined;
});

/** Every stuck object, among others, and whatever it waits for, by UID. */
export const lastingSteps = memoized((context): Map<string, Step> => {
  const roots = lasting.all(context).flatMap((uid) => context.graph.object(uid) ?? []);
  return judged(context, trace(context, roots));
});

/** One object's step, which depends on nothing but what that object waits for. */
export function stepOf(context: Context, record: ObjectRecord): Step | undefined {
  return judged(context, trace(context, [record])).get(record.uid);
}

/** `start` and every step that it waits for, however indirectly. */
export function stepsFrom(start: Step): Step[] {
  const reached = new Set([start]);
  for (const step of reached) for (const next of step.next) reached.add(next);
  return [...reached];
}

/** The shortest chain of steps from `start` to one that waits directly for `cause`. */
export function pathTo(start: Step, cause: Cause): Step[] {
  const reachedFrom = new Map<Step, Step | undefined>([[start, undefined]]);
  for (const [step] of reachedFrom) {
    if (step.causes.some((own) => isSameCause(own, cause))) {
      const path: Step[] = [];
      for (let at: Step | undefined = step; at; at = reachedFrom.get(at)) path.push(at);
      return path.reverse();
    }
    for (const next of step.next) if (!reachedFrom.has(next)) reachedFrom.set(next, step);
  }
  return [start];
}
