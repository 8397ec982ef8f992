import { type Context, knownAs, memoized } from '@/lib/diagnosis/context';
import { type HolderGroup, holderGroupFrom } from '@/lib/graph/index-keys';
import { identifies } from './managers';

const allGroups = memoized(({ graph }) =>
  Map.groupBy(graph.indexKeys('holders').sort().map(holderGroupFrom), (group) => group.groupKind),
);

/** The finalizers on a kind, each with the telling names of the managers that wrote it. */
export const finalizersOn = memoized((context, groupKind): Map<string, string[]> => {
  const byFinalizer = Map.groupBy(allGroups(context).get(groupKind) ?? [], (group) => group.finalizer);
  return new Map(
    [...byFinalizer].map(([finalizer, alike]) => [
      finalizer,
      [...new Set(alike.flatMap((group) => group.managers))].filter(identifies),
    ]),
  );
});

/** The names that the finalizer's controller is known by. */
export function controllerNames(context: Context, { finalizer, groupKind, managers }: HolderGroup): string[] {
  const entry = knownAs(context, finalizer, groupKind)?.entry;
  const written = finalizersOn(context, groupKind).get(finalizer) ?? managers.filter(identifies);
  return [...new Set([...(entry?.workloads ?? []), ...(entry?.managers ?? []), ...written])];
}
