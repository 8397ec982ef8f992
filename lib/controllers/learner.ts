import { isDeepStrictEqual } from 'node:util';
import type { Acquaintances } from '@/lib/graph/acquaintances';
import { type Context, memoized } from '@/lib/graph/context';
import { type Acquaintance, acquaintanceKey } from '@/lib/model/controllers/acquaintance';
import { outcomeOf } from './judge';

/** An uninstall passes through states in which a neighbour looks like the controller, so an answer must last this long. */
const STEADY_MS = 2000;
/** How often what is still true is noted again, so that storage does not expire it. */
const REFRESH_MS = 86_400_000;

type Lesson = Omit<Acquaintance, 'at'>;

const allLessons = memoized((context): Lesson[] =>
  context.graph
    .indexKeys('holders')
    .sort()
    .flatMap((key) => outcomeOf(context, key).lesson ?? []),
);

/** Notes who each finalizer's controller is, or was, while that can be seen. */
export class Learner {
  private pending = new Map<string, { lesson: Lesson; since: number }>();
  private last: Lesson[] = [];

  constructor(
    private readonly context: Context,
    private readonly acquaintances: Acquaintances,
  ) {}

  /** Returns the moment at which it should be called again, even if nothing changes. */
  learn(): number {
    const now = this.context.graph.now();
    const lessons = allLessons(this.context);
    if (lessons !== this.last) this.review((this.last = lessons), now);
    let next = Infinity;
    for (const [key, entry] of this.pending) {
      // A verdict of `dead` has waited already, and its traces may be deleted at any moment.
      if (entry.lesson.traces) {
        this.acquaintances.learn({ ...entry.lesson, at: now });
        this.pending.delete(key);
        continue;
      }
      const known = this.acquaintances.get(key);
      const isKnown =
        known !== undefined &&
        now - known.at < REFRESH_MS &&
        isSame(known, { ...entry.lesson, at: known.at });
      if (isKnown) continue;
      if (now >= entry.since + STEADY_MS) this.acquaintances.learn({ ...entry.lesson, at: now });
      else next = Math.min(next, entry.since + STEADY_MS);
    }
    return next;
  }

  private review(lessons: readonly Lesson[], now: number): void {
    const earlier = this.pending;
    this.pending = new Map();
    for (const [key, [lesson, ...others]] of Map.groupBy(lessons, acquaintanceKey)) {
      if (!lesson || others.some(({ workload }) => workload.uid !== lesson.workload.uid)) continue;
      const before = earlier.get(key);
      this.pending.set(
        key,
        before && isDeepStrictEqual(before.lesson, lesson) ? before : { lesson, since: now },
      );
    }
  }
}

/** Storage drops the fields that are absent. */
function isSame(a: Acquaintance, b: Acquaintance): boolean {
  return (
    a.workload.uid === b.workload.uid &&
    a.tie === b.tie &&
    a.account === b.account &&
    a.ownerUid === b.ownerUid &&
    isDeepStrictEqual([a.removers, a.programs], [b.removers, b.programs])
  );
}
