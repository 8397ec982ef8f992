'use client';

import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Spinner } from '@/components/ui/spinner';

interface PagedListProps<Item> {
  /** What it lists, in the plural and in lower case. */
  noun: string;
  queryKey: unknown[];
  fetchPage: (cursor: string | undefined, signal: AbortSignal) => Promise<{ items: Item[]; next?: string }>;
  empty: ReactNode;
  children: (item: Item) => ReactNode;
}

/** Stored records, newest first, with the states of loading them. */
export function PagedList<Item extends { id: string }>({
  noun,
  queryKey,
  fetchPage,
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
  });
  const items = pages.data?.pages.flatMap((page) => page.items);

  return (
    <div className="space-y-3">
      {pages.isPending && <Spinner>Loading {noun}…</Spinner>}
      {items?.length === 0 && (
        <div role="status" className="rounded-xl border px-6 py-12 text-center text-body">
          {empty}
        </div>
      )}
      {items && items.length > 0 && (
        <ul aria-label={noun} className="divide-y overflow-hidden rounded-xl border">
          {items.map((item) => (
            <Fragment key={item.id}>{children(item)}</Fragment>
          ))}
        </ul>
      )}
      {pages.error && (
        <Notice tone="bad" className="flex items-center justify-between gap-3">
          {pages.error.message}
          <Button size="small" onClick={() => void pages.refetch()}>
            Try again
          </Button>
        </Notice>
      )}
      {pages.hasNextPage && (
        <Button disabled={pages.isFetchingNextPage} onClick={() => void pages.fetchNextPage()}>
          Show older {noun}
        </Button>
      )}
    </div>
  );
}
