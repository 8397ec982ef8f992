import { ranked } from '@/lib/rules/cause';
import type { Cause, FindingType, Severity } from '@/lib/model/diagnosis/finding';
import { compareRefs, type Ref } from '@/lib/model/objects/ref';
import { counted, formatCount, say, type Sentence } from '@/lib/model/text/sentence';

/** A finding before ignore rules, ranking and its id. */
export interface Draft {
  type: FindingType;
  severity: Severity;
  /** The first is the one to open. */
  affected: Ref[];
  /** Ranked. */
  causes: Cause[];
  /** By default: the one affected object, or their count. */
  title?: Sentence;
  /** By default: the first cause. */
  summary?: Sentence;
  brief: Sentence;
  since?: number;
  ageUnknown?: boolean;
}

export function titleOf(objects: readonly Ref[]): Sentence {
  const [first] = objects;
  if (!first || objects.length === 1) return say`${first ?? ''}`;
  if (objects.every(({ kind }) => kind === first.kind)) return say`${counted(objects.length, first.kind)}`;
  return say`${first} and ${formatCount(objects.length - 1)} more`;
}

/** One draft for each set of causes with the same key, whose objects are the affected ones. */
export function draftsByKey(
  causes: readonly Cause[],
  describe: (first: Cause) => Pick<Draft, 'type' | 'severity' | 'brief'>,
): Draft[] {
  return [...Map.groupBy(ranked(causes), (cause) => cause.key).values()].flatMap((alike) =>
    alike.slice(0, 1).map((first) => ({
      ...describe(first),
      affected: alike.map((cause) => cause.object).sort(compareRefs),
      causes: alike,
    })),
  );
}
