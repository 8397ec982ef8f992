import { useState } from 'react';
import { useEndpoint } from '@/components/data/api';
import { findingsEndpoint } from '@/lib/model/api/findings';
import type { Finding } from '@/lib/model/diagnosis/finding';
import { type FindingList, type FindingLists, type GroupName, GROUPS } from './groups';
import { useShown } from './show-bar';

const PAGE = 100;
const MAX_LISTED = 1000;

interface Query {
  data: (FindingList & { ready: boolean }) | undefined;
  error: Error | null;
  refetch: () => unknown;
}

function useGroup(name: GroupName, cluster: string, namespace: string | undefined, limit: number): Query {
  const only = useShown();
  return useEndpoint(
    findingsEndpoint,
    {
      params: { name: cluster },
      query: { type: GROUPS[name].types, namespace: namespace ? [namespace] : undefined, only, limit },
    },
    { refreshOn: ['findings'], placeholderData: (previous) => (limit > PAGE ? previous : undefined) },
  );
}

export interface Findings {
  lists: FindingLists | undefined;
  /** All that are loaded, tab by tab. */
  all: Finding[];
  /** They were worked out after the whole cluster had been read. */
  isComplete: boolean;
  query: Query;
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
