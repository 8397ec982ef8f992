import type { ObjectRecord, OwnerReference } from '@/lib/model/record';
import type { Obstacle } from './world';

export type Fate = 'stays' | 'stuck' | 'gone';

/** One object as one ordering has changed it so far. */
export interface Subject {
  /** As it was before the action. */
  readonly record: ObjectRecord;
  readonly delay: 0 | 1;
  owners: readonly OwnerReference[];
  /** A Namespace's two lists as one. */
  finalizers: readonly string[];
  /** `stuck` for as long as it is terminating. */
  fate: Fate;
  /** The action has reached it. Others are here only because a rule looked at them. */
  involved: boolean;
  /** The collector's own mark, which outlasts the `foregroundDeletion` finalizer. */
  deletingDependents: boolean;
  /** What each stage of a built-in finalizer may still be waiting for, once that stage has begun. */
  waits?: Map<object, Subject[]>;
  /** What stopped the last step that was tried on it. */
  obstacle?: Obstacle;
}

export function refersTo(dependent: Subject, owner: Subject): boolean {
  return dependent.fate !== 'gone' && dependent.owners.some(({ uid }) => uid === owner.record.uid);
}

/** By UID alone, as the collector counts, so a reference that is invalid in every other way still blocks. */
export function blocks(dependent: Subject, owner: Subject): boolean {
  return (
    dependent.fate !== 'gone' &&
    dependent.owners.some(({ uid, blockOwnerDeletion }) => blockOwnerDeletion && uid === owner.record.uid)
  );
}

export function isHeldBy(subject: Subject, finalizer: string): boolean {
  return subject.fate === 'stuck' && subject.finalizers.includes(finalizer);
}
