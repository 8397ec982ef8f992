import type { UseQueryResult } from '@tanstack/react-query';
import { useEndpoint } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { type Overview, overviewEndpoint } from '@/lib/model/api/views';

export function useOverview({ live } = { live: true }): UseQueryResult<Overview> {
  const { cluster } = useWorkspace();
  const { ns } = useViewState().state;
  return useEndpoint(
    overviewEndpoint,
    { params: { name: cluster }, query: { namespace: ns } },
    live ? { refreshOn: ['objects'] } : {},
  );
}
