import type { UseQueryResult } from '@tanstack/react-query';
import { mapEndpoint } from '@/lib/model/api/views';
import type { MapQuery, OwnerMap } from '@/lib/model/diagnosis/owner-map';
import { useEndpoint } from './api';
import { useWorkspace } from './workspace-context';

/** The server stops watching whole Pods a minute after it was last asked for their health. */
export const KEEP_HEALTH_MS = 30_000;

/** The last answer stays up while another is on its way, so use it under a `key` for each namespace or manager. */
export function useMap(query: MapQuery | undefined): UseQueryResult<OwnerMap> {
  const { cluster, at } = useWorkspace();
  return useEndpoint(
    mapEndpoint,
    { params: { name: cluster }, query: { ...query, at } },
    {
      enabled: query !== undefined,
      ...(at === undefined && { refreshOn: ['objects'], refetchInterval: KEEP_HEALTH_MS }),
      placeholderData: (previous) => previous,
      // The centre and the details share one answer.
      staleTime: 1000,
    },
  );
}
