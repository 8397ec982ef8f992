// Finds the workloads that select an object without trying the selector of each.
import type { Labels, ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import { type Context, entries } from './context';
import { selectorKey, type SelectorShape } from './selector-keys';

/** By `kind namespace`. */
const shapesIn = entries(({ graph }) =>
  Map.groupBy(
    graph
      .indexKeys('selectorShapes')
      .sort()
      .map((key) => JSON.parse(key) as SelectorShape),
    ([groupKind, namespace]) => `${groupKind} ${namespace}`,
  ),
);

/** The workloads of a kind whose `matchLabels` these labels meet. Their `matchExpressions` are the caller's to check. */
export function maySelect(
  context: Context,
  groupKind: GroupKind,
  namespace: string | undefined,
  labels: Labels,
): ObjectRecord[] {
  return (shapesIn(context, '', `${groupKind} ${namespace ?? ''}`) ?? [])
    .filter(([, , ...keys]) => keys.every((key) => Object.hasOwn(labels, key)))
    .flatMap((shape) => context.graph.indexed('selectors', selectorKey(shape, labels)));
}
