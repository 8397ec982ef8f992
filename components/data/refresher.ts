import type { Query, QueryClient } from '@tanstack/react-query';
import type { Invalidation } from './api';

/**
 * Asks again for what a change may have touched. A request that is under way is left to finish and then
 * repeated: cancelling it would starve a busy page, and trusting it would miss the last change.
 */
export function refresher(client: QueryClient): (change: Invalidation) => void {
  const owed = new WeakSet<Query>();

  async function refresh(query: Query): Promise<void> {
    if (owed.has(query)) return;
    if (query.state.fetchStatus === 'fetching') {
      owed.add(query);
      await query.promise?.catch(() => undefined);
      owed.delete(query);
    }
    await client.invalidateQueries({ queryKey: query.queryKey, exact: true });
  }

  return (change) => {
    for (const query of client.getQueryCache().getAll()) {
      // Components that share a query may differ in this, and its own `meta` is only that of the last to render.
      const wishes = [query.options, ...query.observers.map(({ options }) => options)];
      if (wishes.some(({ meta }) => (meta?.refreshOn as Invalidation[] | undefined)?.includes(change)))
        void refresh(query);
    }
  };
}
