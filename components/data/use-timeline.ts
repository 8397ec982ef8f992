import { keepPreviousData, type UseQueryResult } from '@tanstack/react-query';
import { timelineEndpoint } from '@/lib/model/api/history';
import type { Timeline } from '@/lib/model/history/cascade';
import { useEndpoint } from './api';
import { useViewState } from './view-state';
import { useWorkspace } from './workspace-context';

/** A deletion is recorded some seconds after the stream has told of it, so the history is polled. */
const POLL_MS = 10_000;

/** Of the chosen namespace. Without `hours` the server chooses them. */
export function useTimeline(hours: number | undefined): UseQueryResult<Timeline> {
  const { cluster } = useWorkspace();
  const { ns: namespace } = useViewState().state;
  return useEndpoint(
    timelineEndpoint,
    { params: { name: cluster }, query: { namespace, hours } },
    { refetchInterval: POLL_MS, staleTime: POLL_MS / 5, placeholderData: keepPreviousData },
  );
}

export function tallyOf({ buckets }: Timeline): { count: number; routine: number } {
  return {
    count: buckets.reduce((sum, { count }) => sum + count, 0),
    routine: buckets.reduce((sum, { routine }) => sum + routine, 0),
  };
}
