import { ranked } from '@/lib/rules/cause';
import { ByInputs } from '@/lib/model/by-identity';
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

const drafts = new ByInputs<Draft[]>();

/**
 * One draft for each set of causes with the same key, whose objects are the affected ones. It is the very same draft
 * while they are the very same causes, so `describe` may depend on nothing else.
 */
export function draftsByKey(
  causes: readonly Cause[],
  describe: (first: Cause) => Pick<Draft, 'type' | 'severity' | 'brief'>,
): Draft[] {
  return [...Map.groupBy(causes, (cause) => cause.key).values()].flatMap((unranked) =>
    drafts.get(unranked, () => {
      const alike = ranked(unranked);
      return alike.slice(0, 1).map((first) => ({
        ...describe(first),
        affected: alike.map((cause) => cause.object).sort(compareRefs),
        causes: alike,
      }));
    }),
  );
}
