import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { call } from '@/components/data/api';
import type { QueryInput, ResponseOf } from '@/lib/model/api/endpoint';
import { findingsEndpoint, headlinesEndpoint, type RevisedHeadline } from '@/lib/model/api/findings';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { type FindingLists, type GroupName, GROUPS } from './groups';
import { useShown } from './show-bar';

const PAGE = 100;
const MAX_LISTED = 1000;
const RETRY_MS = 3000;

type Headlines = ResponseOf<typeof headlinesEndpoint>;

/** After a change it asks only for the headlines that differ. Its `items` are the whole list. */
export function useHeadlines(
  name: string,
  query: QueryInput<typeof headlinesEndpoint>,
  options: { enabled?: boolean; placeholderData?: (previous?: Headlines) => Headlines | undefined },
): UseQueryResult<Headlines> {
  return useQuery<Headlines>({
    queryKey: [headlinesEndpoint.path, name, query],
    async queryFn({ client, queryKey, signal }) {
      const earlier = client.getQueryData<Headlines>(queryKey);
      const since = earlier?.revision;
      const answer = await call(headlinesEndpoint, { params: { name }, query: { ...query, since }, signal });
      const changed = [...answer.items];
      const items = answer.places.flatMap(
        (place) => (place < 0 ? changed.shift() : earlier?.items[place]) ?? [],
      );
      return { ...answer, items };
    },
    meta: { refreshOn: ['findings'] },
    // It would copy each headline that has moved, and so have its row drawn again.
    structuralSharing: false,
    ...options,
  });
}

/** The whole finding behind a headline. It is fetched again only when that one has changed. */
export function useFinding(
  name: string,
  namespace: string | undefined,
  headline: RevisedHeadline | undefined,
): Finding | undefined {
  const { id, type, uid, revision } = headline ?? {};
  const query = { uid, type: type && [type], namespace: namespace ? [namespace] : undefined, accepted: true };
  const { data } = useQuery({
    queryKey: [findingsEndpoint.path, name, query, revision],
    queryFn: ({ signal }) => call(findingsEndpoint, { params: { name }, query, signal }),
    enabled: uid !== undefined,
    gcTime: 0,
    // Nothing else asks again while the finding stays as it is.
    refetchInterval: ({ state }) => state.status === 'error' && RETRY_MS,
    placeholderData: (previous) => previous,
  });
  return data?.items.find((finding) => finding.id === id);
}

function useGroup(
  name: GroupName,
  cluster: string,
  namespace: string | undefined,
  limit: number,
): UseQueryResult<Headlines> {
  return useHeadlines(
    cluster,
    { type: GROUPS[name].types, namespace: namespace ? [namespace] : undefined, only: useShown(), limit },
    { placeholderData: (previous) => (limit > PAGE ? previous : undefined) },
  );
}

export interface Findings {
  lists: FindingLists | undefined;
  /** All that are loaded, tab by tab. */
  all: RevisedHeadline[];
  /** They were worked out after the whole cluster had been read. */
  isComplete: boolean;
  query: UseQueryResult<Headlines>;
  /** Absent once no more can be loaded. */
  showMore: (() => void) | undefined;
}

/** Each tab has its own list, so that a thousand orphans cannot push a stuck deletion off the page. */
export function useFindings(cluster: string, namespace: string | undefined): Findings {
  const [limit, setLimit] = useState(PAGE);
  const stuck = useGroup('stuck', cluster, namespace, limit);
  const orphans = useGroup('orphans', cluster, namespace, limit);
  const risk = useGroup('risk', cluster, namespace, limit);
  return {
    lists: stuck.data &&
      orphans.data &&
      risk.data && { stuck: stuck.data, orphans: orphans.data, risk: risk.data },
    all: [stuck, orphans, risk].flatMap(({ data }) => data?.items ?? []),
    isComplete: [stuck, orphans, risk].every(({ data }) => data?.ready),
    query: [stuck, orphans, risk].find(({ error }) => error) ?? stuck,
    showMore: limit < MAX_LISTED ? () => setLimit(limit + PAGE) : undefined,
  };
}
