import { keepPreviousData, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { useOpenDialog } from '@/components/actions/open-dialog';
import { useEndpoint } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import type { Goal, Runbook, Step } from '@/lib/model/actions/runbook';
import { runbookEndpoint } from '@/lib/model/api/runbooks';

/** What changes a runbook, such as a webhook's backend or a right, need not touch the selected object. */
const POLL_MS = 15_000;

export interface ChosenRunbook {
  goal: Goal;
  query: UseQueryResult<Runbook>;
  isChosen: (step: Step) => boolean;
  toggle: (step: Step) => void;
}

function listOf({ option }: Step): 'add' | 'leaveOut' {
  return option ? 'add' : 'leaveOut';
}

/** A runbook that follows the cluster and the user's choices. It rests while a run is changing the cluster. */
export function useRunbook(type: Goal['type'], uid: string): ChosenRunbook {
  const [goal, setGoal] = useState<Goal>({ type, uid });
  const query = useEndpoint(
    runbookEndpoint,
    { params: { name: useWorkspace().cluster }, body: { goal } },
    {
      enabled: useOpenDialog()?.type !== 'run',
      refreshOn: ['focus'],
      refetchInterval: POLL_MS,
      placeholderData: keepPreviousData,
      gcTime: 0,
    },
  );
  const isChosen = (step: Step): boolean => goal[listOf(step)]?.includes(step.id) ?? false;
  const toggle = (step: Step): void => {
    const others = (goal[listOf(step)] ?? []).filter((id) => id !== step.id);
    setGoal({ ...goal, [listOf(step)]: isChosen(step) ? others : [...others, step.id] });
  };
  return { goal, query, isChosen, toggle };
}
