import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { finishedWrites } from '@/components/actions/finished-writes';
import { linesOf, NO_ANSWER, request } from '@/components/data/api';
import { useWorkspace } from '@/components/data/workspace-context';
import type { Result } from '@/lib/model/actions/plan';
import type { Goal, Runbook, RunLine, RunOutcome } from '@/lib/model/actions/runbook';
import { BATCH_HEADER, rehearsalEndpoint, RESULT_LINES } from '@/lib/model/api/actions';
import { runEndpoint } from '@/lib/model/api/runbooks';
import { isProblem } from '@/lib/model/errors/problem';

const LOST =
  'The answer was lost, and the run has ended. The audit log shows how far it got. Plan again for the rest.';

export interface Progress {
  results: readonly (Result & { step: number })[];
  waiting?: { step?: number; waiting: string };
  /** Absent while it runs. */
  outcome?: RunOutcome;
}

function after(progress: Progress, line: RunLine): Progress {
  if ('reached' in line) return { results: progress.results, outcome: line };
  return 'waiting' in line ? { ...progress, waiting: line } : { results: [...progress.results, line] };
}

/** Runs a runbook for as long as it is mounted, or until it is cancelled. */
export function useRunProgress(goal: Goal, { digest, phrase }: Runbook): Progress & { cancel: () => void } {
  const name = useWorkspace().cluster;
  const queries = useQueryClient();
  const [shown, show] = useState<Progress>({ results: [] });
  const cancellation = useRef<AbortController>(null);

  useEffect(() => {
    const controller = (cancellation.current = new AbortController());
    const { signal } = controller;
    let progress: Progress = { results: [] };
    let batch: string | undefined;

    async function follow(): Promise<string | undefined> {
      const response = await request(runEndpoint, {
        params: { name },
        body: { goal, digest, phrase },
        signal,
        accept: RESULT_LINES,
      });
      batch = response.headers.get(BATCH_HEADER) ?? undefined;
      for await (const lines of linesOf<RunLine>(response)) show((progress = lines.reduce(after, progress)));
      return progress.outcome ? undefined : LOST;
    }

    async function whyItEnded(error: unknown): Promise<string> {
      if (!signal.aborted)
        return isProblem(error) && error.status !== NO_ANSWER && error.status < 500 ? error.message : LOST;
      show({ ...progress, waiting: { waiting: 'Waiting for the writes that were under way.' } });
      const written = batch ? await finishedWrites(batch).catch(() => undefined) : [];
      const all = [...(written ?? []), ...progress.results].map(
        (result) => [`${result.step} ${result.uid}`, result] as const,
      );
      progress = { results: [...new Map(all).values()] };
      return written
        ? 'Cancelled. Plan again for the rest.'
        : 'Cancelled. The audit log has all that was written.';
    }

    // After a turn, so that a mount which is undone at once sends nothing.
    const start = setTimeout(() => {
      void follow()
        .catch(whyItEnded)
        .then((stopped) => {
          if (stopped !== undefined)
            show({ results: progress.results, outcome: { reached: false, stopped, batch } });
          return queries.invalidateQueries({ queryKey: [rehearsalEndpoint.path] });
        });
    });
    return () => {
      clearTimeout(start);
      controller.abort();
    };
  }, [name, goal, digest, phrase, queries]);

  return { ...shown, cancel: () => cancellation.current?.abort() };
}
