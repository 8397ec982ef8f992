// How workloads are filed by their selectors' `matchLabels`.
import { factsOf } from '@/lib/model/objects/facts';
import type { Labels, ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';

/** The labels that some selectors ask for, without their values. However many selectors there are, these are few. */
export type SelectorShape = [groupKind: GroupKind, namespace: string, ...labelKeys: string[]];

export function selectorKey(shape: SelectorShape, labels: Labels): string {
  return JSON.stringify([...shape, ...shape.slice(2).map((key) => labels[key])]);
}

/** The one key of a workload that has a selector. */
export function keyedBySelector(
  keyOf: (shape: SelectorShape, labels: Labels) => string,
): (record: ObjectRecord) => string[] {
  return (record) => {
    const selector = factsOf(record, 'workload')?.selector;
    if (!selector) return [];
    const { matchLabels = {} } = selector;
    return [
      keyOf([record.groupKind, record.namespace ?? '', ...Object.keys(matchLabels).sort()], matchLabels),
    ];
  };
}
