// Finds the workloads that select an object without trying the selector of each.
import { factsOf } from '@/lib/model/objects/facts';
import type { Labels, ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import { type Context, entries, memoized } from './context';

interface Demand {
  uid: string;
  /** Sorted. */
  keys: string[];
  signature: string;
}

function signatureOf(keys: readonly string[], labels: Labels): string {
  return JSON.stringify(keys.map((key) => [key, labels[key]]));
}

/** Keyed `kind namespace`. As a list it can be compared, so a change of status disturbs nothing. */
const demandsIn = memoized(({ graph }, scope): Demand[] => {
  const [groupKind = '', namespace = ''] = scope.split(' ');
  return graph.ofKind(groupKind, namespace).flatMap((record) => {
    const selector = factsOf(record, 'workload')?.selector;
    const { matchLabels = {} } = selector ?? {};
    const keys = Object.keys(matchLabels).sort();
    return selector ? { uid: record.uid, keys, signature: signatureOf(keys, matchLabels) } : [];
  });
});

/** However many selectors there are, they ask for few different sets of keys. */
const keySetsIn = memoized((context, scope): string[][] =>
  [...new Set(demandsIn(context, scope).map(({ keys }) => JSON.stringify(keys)))]
    .sort()
    .map((text) => JSON.parse(text) as string[]),
);

const demanding = entries((context, scope) =>
  Map.groupBy(demandsIn(context, scope), ({ signature }) => signature),
);

/** The workloads of a kind whose `matchLabels` these labels meet. Their `matchExpressions` are the caller's to check. */
export function maySelect(
  context: Context,
  groupKind: GroupKind,
  namespace: string | undefined,
  labels: Labels,
): ObjectRecord[] {
  const scope = `${groupKind} ${namespace ?? ''}`;
  return keySetsIn(context, scope)
    .filter((keys) => keys.every((key) => Object.hasOwn(labels, key)))
    .flatMap((keys) => demanding(context, scope, signatureOf(keys, labels)) ?? [])
    .flatMap(({ uid }) => context.graph.object(uid) ?? []);
}
