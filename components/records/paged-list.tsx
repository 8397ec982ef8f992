'use client';

import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Pending } from '@/components/ui/pending';

interface PagedListProps<Item> {
  /** What it lists, in the plural and in lower case. */
  noun: string;
  queryKey: unknown[];
  fetchPage: (cursor: string | undefined, signal: AbortSignal) => Promise<{ items: Item[]; next?: string }>;
  /** For a list that grows while it is read. */
  refetchInterval?: number;
  empty: ReactNode;
  children: (item: Item) => ReactNode;
}

/** Stored records, newest first, with the states of loading them. */
export function PagedList<Item extends { id: string }>({
  noun,
  queryKey,
  fetchPage,
  refetchInterval,
  empty,
  children,
}: PagedListProps<Item>): ReactNode {
  const pages = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam, signal }) => fetchPage(pageParam, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: true,
    refetchInterval,
  });
  const items = pages.data?.pages.flatMap((page) => page.items);

  return (
    <div className="space-y-3">
      {items?.length === 0 && (
        <div role="status" className="rounded-xl border bg-surface px-6 py-12 text-center text-body">
          {empty}
        </div>
      )}
      {items && items.length > 0 && (
        <ul aria-label={noun} className="divide-y overflow-hidden rounded-xl border bg-surface">
          {items.map((item) => (
            <Fragment key={item.id}>{children(item)}</Fragment>
          ))}
        </ul>
      )}
      {(pages.isPending || pages.isError) && <Pending query={pages} what={`the ${noun}`} />}
      {pages.hasNextPage && (
        <Button disabled={pages.isFetchingNextPage} onClick={() => void pages.fetchNextPage()}>
          Show older {noun}
        </Button>
      )}
    </div>
  );
}
