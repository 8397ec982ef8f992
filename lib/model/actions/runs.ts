import type { Sentence } from '@/lib/model/text/sentence';
import type { AuditEntry } from './audit';

/** A runbook that was run, as far as the audit log tells. A step that wrote nothing is not in it. */
export interface PastRun {
  batch: string;
  title: Sentence;
  stepCount: number;
  steps: { step: number; title: Sentence; done: number; other: number }[];
}

export function runsAmong(entries: readonly AuditEntry[]): PastRun[] {
  const placed = entries.flatMap(({ batch, runbook, outcome }) =>
    runbook ? { batch, outcome, ...runbook } : [],
  );
  return [...Map.groupBy(placed, ({ batch }) => batch).values()].flatMap((writes) =>
    writes.slice(0, 1).map(({ batch, title, stepCount }) => ({
      batch,
      title,
      stepCount,
      steps: [...Map.groupBy(writes, ({ step }) => step)]
        .sort(([a], [b]) => a - b)
        .flatMap(([step, alike]) => {
          const done = alike.filter(({ outcome }) => outcome === 'done').length;
          return alike
            .slice(0, 1)
            .map(({ stepTitle }) => ({ step, title: stepTitle, done, other: alike.length - done }));
        }),
    })),
  );
}

export function tallyOf({ done, other }: PastRun['steps'][number]): string {
  return other > 0 ? `${done} done, ${other} not` : `${done} done`;
}
