'use client';

import { useQueryClient } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { hasStatus, NO_ANSWER, request } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import { toast } from '@/components/ui/toast';
import { actionEndpoint, rehearsalEndpoint, RESULT_LINES } from '@/lib/model/api/actions';
import type { ActionRequest, Result } from '@/lib/model/actions/plan';
import { isProblem } from '@/lib/model/errors/problem';
import { watchDialog, openDialog } from './open-dialog';

const LOST = 'The answer was lost, so a write may or may not have been made. The audit log has the outcome.';

export interface Run {
  /** `rejected`: nothing was written. `broken`: the answer ended early. */
  state: 'idle' | 'running' | 'finished' | 'cancelled' | 'rejected' | 'broken';
  results: readonly Result[];
  error?: string;
}

async function* batchesOf(response: Response): AsyncGenerator<Result[]> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop() ?? '';
    yield lines.filter(Boolean).map((line) => JSON.parse(line) as Result);
  }
}

/** One write that worked needs no more than a line, which outlasts the button if that goes with its object. */
function announce(result: Result, mayOpenDialog: boolean): void {
  const { undo, message } = result;
  if (mayOpenDialog) openDialog(undo && { type: 'undo', result, undo });
  if (!undo || !mayOpenDialog) toast(message);
}

/** Performs an action and follows its results. `onRejected` is the moment to plan again. */
export function useRun(
  onRejected: () => void,
): Run & { start: (body: ActionRequest) => void; cancel: () => void } {
  const params = { name: useWorkspace().cluster };
  const queries = useQueryClient();
  const [run, setRun] = useState<Run>({ state: 'idle', results: [] });
  const cancellation = useRef<AbortController>(null);

  const perform = async (body: ActionRequest): Promise<void> => {
    const { signal } = (cancellation.current = new AbortController());
    const total = new Set(body.action.uids).size;
    const mayOpenDialog = watchDialog();
    let results: Result[] = [];
    setRun({ state: 'running', results });
    try {
      const response = await request(actionEndpoint, { params, body, signal, accept: RESULT_LINES });
      for await (const batch of batchesOf(response))
        setRun({ state: 'running', results: (results = [...results, ...batch]) });
      setRun(
        results.length < total ? { state: 'broken', results, error: LOST } : { state: 'finished', results },
      );
      if (total === 1 && results[0]?.outcome === 'done') announce(results[0], mayOpenDialog());
    } catch (error) {
      if (signal.aborted) setRun({ state: 'cancelled', results });
      else if (isProblem(error) && !hasStatus(error, NO_ANSWER) && error.status < 500) {
        setRun({ state: 'rejected', results, error: error.message });
        onRejected();
      } else setRun({ state: 'broken', results, error: LOST });
    }
    await queries.invalidateQueries({ queryKey: [rehearsalEndpoint.path] });
  };
  return { ...run, start: (body) => void perform(body), cancel: () => cancellation.current?.abort() };
}
