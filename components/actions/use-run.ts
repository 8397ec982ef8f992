'use client';

import { useQueryClient } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { hasStatus, linesOf, NO_ANSWER, request } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import { toast } from '@/components/ui/toast';
import { actionEndpoint, BATCH_HEADER, rehearsalEndpoint, RESULT_LINES } from '@/lib/model/api/actions';
import type { Action } from '@/lib/model/actions/action';
import type { ActionRequest, Result } from '@/lib/model/actions/plan';
import { isProblem } from '@/lib/model/errors/problem';
import { finishedWrites } from './finished-writes';
import { closeDialog, noteDone, offerUndo, watchDialog } from './open-dialog';

const LOST = 'The answer was lost, so a write may or may not have been made. The audit log has the outcome.';

export interface Run {
  /** `rejected`: nothing was written. `broken`: the answer ended early. */
  state: 'idle' | 'running' | 'cancelling' | 'finished' | 'cancelled' | 'rejected' | 'broken';
  results: readonly Result[];
  error?: string;
}

/** One write that worked needs no more than a line, which outlasts the button if that goes with its object. */
function announce(action: Action, result: Result, ownsDialog: boolean): void {
  const { undo, message } = result;
  if (ownsDialog) closeDialog();
  noteDone(action);
  if (undo) offerUndo({ ...result, undo });
  else toast(message);
}

/** The answer stops at the cancellation, and the writes that were under way do not. */
async function afterCancelling(results: Result[], batch: string | null): Promise<Run> {
  try {
    const all = [...(batch ? await finishedWrites(batch) : []), ...results];
    return { state: 'cancelled', results: [...new Map(all.map((result) => [result.uid, result])).values()] };
  } catch {
    return {
      state: 'cancelled',
      results,
      error: 'More may have been written than is listed. The audit log has it all.',
    };
  }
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
    const ownsDialog = watchDialog();
    let results: Result[] = [];
    let auditBatch: string | null = null;
    setRun({ state: 'running', results });
    try {
      const response = await request(actionEndpoint, { params, body, signal, accept: RESULT_LINES });
      auditBatch = response.headers.get(BATCH_HEADER);
      for await (const batch of linesOf<Result>(response))
        setRun({ state: 'running', results: (results = [...results, ...batch]) });
      setRun(
        results.length < total ? { state: 'broken', results, error: LOST } : { state: 'finished', results },
      );
      if (total === 1 && results[0]?.outcome === 'done') announce(body.action, results[0], ownsDialog());
    } catch (error) {
      if (signal.aborted) {
        setRun({ state: 'cancelling', results });
        setRun(await afterCancelling(results, auditBatch));
      } else if (isProblem(error) && !hasStatus(error, NO_ANSWER) && error.status < 500) {
        setRun({ state: 'rejected', results, error: error.message });
        onRejected();
      } else setRun({ state: 'broken', results, error: LOST });
    }
    await queries.invalidateQueries({ queryKey: [rehearsalEndpoint.path] });
  };
  return { ...run, start: (body) => void perform(body), cancel: () => cancellation.current?.abort() };
}
