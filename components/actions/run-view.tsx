import { type ReactNode, useState } from 'react';
import { OutcomeBadge, OUTCOMES } from '@/components/audit/outcome-badge';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Spinner } from '@/components/ui/spinner';
import type { Outcome } from '@/lib/model/actions/audit';
import type { Result } from '@/lib/model/actions/plan';
import { formatCount } from '@/lib/model/text/sentence';
import type { Run } from './use-run';

const PAGE = 100;

/** In the order in which they are listed: trouble first. */
const ORDER: readonly Outcome[] = ['refused', 'unknown', 'no-effect', 'changed', 'done'];

export function ResultList({ results }: { results: readonly Result[] }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const rows = ORDER.flatMap((outcome) => results.filter((result) => result.outcome === outcome));
  return (
    <>
      <ul aria-label="Results" tabIndex={0} className="max-h-64 divide-y overflow-y-auto rounded-lg border">
        {rows.slice(0, shown).map(({ uid, object, message, outcome }) => (
          <li key={uid} className="flex items-start gap-2 px-3 py-1.5">
            <OutcomeBadge outcome={outcome} />
            <span className="min-w-0 wrap-anywhere">
              {object && !message.includes(object.name) && `${object.kind} ${object.name}: `}
              {message}{' '}
              <span className="text-muted">{object?.namespace && `In namespace ${object.namespace}.`}</span>
            </span>
          </li>
        ))}
      </ul>
      {results.length > shown && (
        <Button size="small" onClick={() => setShown(Infinity)}>
          Show all {formatCount(results.length)}
        </Button>
      )}
    </>
  );
}

/** What came of an action on one object, unless it simply worked. */
export function RunProblem({ run }: { run: Run }): ReactNode {
  const [result] = run.results;
  const problem = run.error ?? (result?.outcome === 'done' ? undefined : result?.message);
  return problem && <Notice tone={result?.outcome === 'refused' ? 'bad' : 'warn'}>{problem}</Notice>;
}

export function BulkProgress({ run, total }: { run: Run; total: number }): ReactNode {
  const { results, state, error } = run;
  return (
    <>
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="mr-auto font-medium tabular-nums" role="status">
          {formatCount(results.length)} of {formatCount(total)}
          {state === 'finished' ? ' finished' : ''}
        </span>
        {ORDER.map((outcome) => {
          const { label, tone } = OUTCOMES[outcome];
          const count = results.filter((result) => result.outcome === outcome).length;
          return (
            count > 0 && (
              <Badge key={outcome} tone={tone}>
                {formatCount(count)} {label}
              </Badge>
            )
          );
        })}
      </div>
      <progress
        aria-label="Progress"
        value={results.length}
        max={total}
        className="block h-1.5 w-full overflow-hidden rounded-full bg-soft [&::-moz-progress-bar]:bg-ink [&::-webkit-progress-bar]:bg-soft [&::-webkit-progress-value]:bg-ink"
      />
      {state === 'cancelling' && <Spinner>Waiting for the writes that were under way…</Spinner>}
      {state === 'cancelled' && !error && <Notice>Cancelled. The other objects were left alone.</Notice>}
      {error && <Notice tone="warn">{error}</Notice>}
      {results.length > 0 && <ResultList results={results} />}
    </>
  );
}
