import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { call } from '@/components/data/api';
import type { ViewPatch } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { PagedList } from '@/components/records/paged-list';
import { ViewLink } from '@/components/ui/view-link';
import type { QueryInput } from '@/lib/model/api/endpoint';
import { deletionsEndpoint } from '@/lib/model/api/history';
import type { Cascade } from '@/lib/model/history/cascade';
import { POLL_MS } from './use-object-history';

interface CascadeListProps {
  query: QueryInput<typeof deletionsEndpoint>;
  empty: ReactNode;
  linkOf: (cascade: Cascade) => { to: ViewPatch; isCurrent: boolean };
  /** The inside of a row, in a flex box. */
  children: (cascade: Cascade) => ReactNode;
}

/** Cascades, newest first and a page at a time. */
export function CascadeList({ query, empty, linkOf, children }: CascadeListProps): ReactNode {
  const { cluster, at } = useWorkspace();
  const fetchPage = async (
    cursor: string | undefined,
    signal: AbortSignal,
  ): Promise<{ items: (Cascade & { id: string })[]; next?: string }> => {
    const input = { params: { name: cluster }, query: { ...query, cursor }, signal };
    const { items, next } = await call(deletionsEndpoint, input);
    // A root that may not be seen has no UID, and one that went slowly has several cascades.
    return { items: items.map((one) => ({ ...one, id: `${one.objects[0]?.uid ?? ''} ${one.at}` })), next };
  };
  return (
    <PagedList
      noun="deletions"
      queryKey={[deletionsEndpoint.path, cluster, query]}
      refetchInterval={at ? undefined : POLL_MS}
      {...{ fetchPage, empty }}
    >
      {(cascade) => {
        const { to, isCurrent } = linkOf(cascade);
        return (
          <li>
            <ViewLink
              to={to}
              aria-current={isCurrent}
              className={clsx(
                'flex items-center gap-2.5 px-3 py-2 -outline-offset-2 hover:bg-hover',
                isCurrent && 'bg-hover shadow-[inset_3px_0] shadow-accent',
              )}
            >
              {children(cascade)}
            </ViewLink>
          </li>
        );
      }}
    </PagedList>
  );
}
