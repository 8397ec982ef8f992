'use client';

import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { call, useEndpoint } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import type { Action } from '@/lib/model/actions/action';
import { planEndpoint } from '@/lib/model/api/actions';
import type { Plan } from '@/lib/model/actions/plan';
import { useOpenDialog } from './open-dialog';

/** What lifts a refusal, such as a watch that recovers or a right that is granted, need not touch the object. */
const REFUSAL_POLL_MS = 15_000;

/** A query keeps its last answer when asking again fails. That plan is off the screen, and must not be acted on. */
export function shownPlan(query: UseQueryResult<Plan>): Plan | undefined {
  return query.error ? undefined : query.data;
}

/** Follows the cluster, for a forecast that stands on the screen. */
export function useLivePlan(action: Action): UseQueryResult<Plan> {
  const params = { name: useWorkspace().cluster };
  return useEndpoint(
    planEndpoint,
    { params, body: { action } },
    {
      // A run changes the cluster all the time, and needs the server for itself.
      enabled: useOpenDialog()?.type !== 'run',
      refreshOn: ['focus'],
      refetchInterval: ({ state }) =>
        state.data?.refusedBy === 'check' || state.data?.refusedBy === 'dry-run' ? REFUSAL_POLL_MS : false,
      gcTime: 0,
    },
  );
}

/** Holds still while it is being confirmed, so that what is sent is what was read. */
export function useHeldPlan(action: Action | undefined): UseQueryResult<Plan> {
  const params = { name: useWorkspace().cluster };
  return useQuery({
    queryKey: ['held-plan', params, action],
    queryFn: action ? ({ signal }) => call(planEndpoint, { params, body: { action }, signal }) : skipToken,
    refetchOnReconnect: false,
    gcTime: 0,
  });
}
