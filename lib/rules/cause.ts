import type { Fix } from '@/lib/model/actions/action';
import type { Cause } from '@/lib/model/diagnosis/finding';
import type { Reason } from '@/lib/model/diagnosis/reasons';
import { compareRefs, compareText, type Ref, refOf } from '@/lib/model/objects/ref';
import type { Sentence } from '@/lib/model/text/sentence';

const SHOWN_CAUSES = 100;

interface CauseOptions extends Partial<Pick<Cause, 'finalizer' | 'judgement' | 'permanent' | 'fixes'>> {
  /** What causes of this reason have in common when they are one trouble. By default, the object. */
  shared?: string;
  advice: Sentence;
}

export function causeOf(reason: Reason, object: Ref, summary: Sentence, options: CauseOptions): Cause {
  const { shared = object.uid, finalizer, judgement, permanent = false, advice, fixes = [] } = options;
  return {
    reason,
    object: refOf(object),
    finalizer,
    verdict: judgement?.verdict,
    ...summary,
    judgement,
    key: `${reason}:${shared}`,
    alike: 1,
    permanent,
    advice,
    fixes,
  };
}

export function deleteFix(object: Ref): Fix {
  return {
    label: `Delete ${object.kind}`,
    action: { type: 'delete', uids: [object.uid], propagation: 'Background' },
  };
}

export function releaseFix(object: Ref, ownerUid: string): Fix {
  return { label: 'Drop the reference', action: { type: 'release', uids: [object.uid], ownerUid } };
}

export function removeFinalizerFix(object: Ref, finalizer: string): Fix {
  return { label: 'Remove finalizer', action: { type: 'remove-finalizer', uids: [object.uid], finalizer } };
}

export function isSameCause(a: Cause, b: Cause): boolean {
  return a.key === b.key && a.object.uid === b.object.uid;
}

/** Kubernetes is at work, or waiting as it was told to: nothing is stuck on this. */
export function isOrderly({ reason }: Cause): boolean {
  return reason === 'grace-period' || reason === 'in-progress';
}

/** The API server refuses a write that is needed. */
export function isRefusal({ reason }: Cause): boolean {
  return /^(admission-|conversion-|invalid-object|namespace-gone)/.test(reason);
}

/** What makes every other fix fail comes first, then what will never clear, then what somebody is working on. */
function urgency(cause: Cause): number {
  if (cause.reason === 'api-service') return -1;
  if (isRefusal(cause)) return 0;
  if (isOrderly(cause)) return 6;
  if (cause.verdict) return { dead: 1, down: 2, unknown: 4, alive: 5 }[cause.verdict];
  return cause.permanent ? 1 : 3;
}

export function compareUrgency(a: Cause, b: Cause): number {
  if (a.key === b.key && a.verdict === b.verdict && a.permanent === b.permanent) return 0;
  return urgency(a) - urgency(b) || compareText(a.key, b.key);
}

/** The cause that `ranked` puts first, but for its object. */
export function foremost(causes: readonly Cause[]): Cause | undefined {
  return causes.reduce<Cause | undefined>(
    (best, cause) => (best && compareUrgency(best, cause) <= 0 ? best : cause),
    undefined,
  );
}

/** Each cause once, the one to deal with first at the top. */
export function ranked(causes: Iterable<Cause>): Cause[] {
  const byKey = new Map<string, Map<string, Cause>>();
  for (const cause of causes) {
    const byObject = byKey.get(cause.key) ?? new Map<string, Cause>();
    const other = byObject.get(cause.object.uid);
    if (!other || cause.summary < other.summary) byKey.set(cause.key, byObject.set(cause.object.uid, cause));
  }
  return [...byKey.values()]
    .flatMap((byObject) => [...byObject.values()])
    .sort((a, b) => compareUrgency(a, b) || compareRefs(a.object, b.object));
}

/** Cuts a ranked list so that every distinct trouble keeps a place, each with the count of its like. */
export function cut(causes: readonly Cause[]): Cause[] {
  const groups = [...Map.groupBy(causes, (cause) => cause.key).values()].slice(0, SHOWN_CAUSES);
  const each = Math.floor(SHOWN_CAUSES / groups.length);
  return groups.flatMap((alike) => alike.slice(0, each).map((cause) => ({ ...cause, alike: alike.length })));
}
