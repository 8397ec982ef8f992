import { useMemo, useState } from 'react';
import { useEndpoint } from '@/components/data/api';
import { findingsEndpoint } from '@/lib/model/api/findings';
import { type FindingList, type FindingLists, type GroupName, GROUPS } from './groups';

const PAGE = 100;
const MAX_LISTED = 1000;

interface Query {
  data: (FindingList & { ready: boolean }) | undefined;
  error: Error | null;
  refetch: () => unknown;
}

function useGroup(name: GroupName, cluster: string, namespace: string | undefined, limit: number): Query {
  return useEndpoint(
    findingsEndpoint,
    {
      params: { name: cluster },
      query: { type: GROUPS[name].types, namespace: namespace ? [namespace] : undefined, limit },
    },
    { refreshOn: ['findings'], placeholderData: (previous) => (limit > PAGE ? previous : undefined) },
  );
}

/** Each tab has its own list, so that a thousand orphans cannot push a stuck deletion off the page. */
export function useFindings(
  cluster: string,
  namespace: string | undefined,
): {
  lists: FindingLists | undefined;
  isComplete: boolean;
  query: Query;
  showMore: (() => void) | undefined;
} {
  const [limit, setLimit] = useState(PAGE);
  const stuck = useGroup('stuck', cluster, namespace, limit);
  const orphans = useGroup('orphans', cluster, namespace, limit);
  const risk = useGroup('risk', cluster, namespace, limit);
  return {
    lists: useMemo(
      () =>
        stuck.data &&
        orphans.data &&
        risk.data && { stuck: stuck.data, orphans: orphans.data, risk: risk.data },
      [stuck.data, orphans.data, risk.data],
    ),
    isComplete: [stuck, orphans, risk].every(({ data }) => data?.ready),
    query: [stuck, orphans, risk].find(({ error }) => error) ?? stuck,
    showMore: limit < MAX_LISTED ? () => setLimit(limit + PAGE) : undefined,
  };
}
