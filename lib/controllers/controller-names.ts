import { knownAs } from './catalogue/catalogue';
import { type Context, memoized } from '@/lib/graph/context';
import { type HolderGroup, holderGroupFrom } from '@/lib/graph/index-keys';
import { identifies } from './managers';

const allGroups = memoized(({ graph }) =>
  Map.groupBy(graph.indexKeys('holders').sort().map(holderGroupFrom), (group) => group.groupKind),
);

/**
 * The finalizers on a kind, each with the telling names of the managers that wrote it. As a list it can be compared,
 * so a finalizer that merely spreads to one more namespace has no verdict worked out again.
 */
export const finalizersOn = memoized((context, groupKind): { finalizer: string; managers: string[] }[] => {
  const byFinalizer = Map.groupBy(allGroups(context).get(groupKind) ?? [], (group) => group.finalizer);
  return Array.from(byFinalizer, ([finalizer, alike]) => ({
    finalizer,
    managers: [...new Set(alike.flatMap((group) => group.managers))].filter(identifies),
  }));
});

/** The names that the finalizer's controller is known by. */
export function controllerNames(context: Context, { finalizer, groupKind, managers }: HolderGroup): string[] {
  const entry = knownAs(context, finalizer, groupKind)?.entry;
  const written =
    finalizersOn(context, groupKind).find((held) => held.finalizer === finalizer)?.managers ??
    managers.filter(identifies);
  return [...new Set([...(entry?.workloads ?? []), ...(entry?.managers ?? []), ...written])];
}
