import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { Code } from '@/components/ui/code';
import { Pending } from '@/components/ui/pending';
import { SearchField } from '@/components/ui/search-field';
import { VerdictBadge } from '@/components/ui/verdict-badge';
import { ViewLink } from '@/components/ui/view-link';
import { finalizersEndpoint, type FinalizerUse } from '@/lib/model/api/views';
import { counted, formatCount } from '@/lib/model/text/sentence';

const MAX_ROWS = 500;

function Row({
  use: { name, kinds, terminating, verdicts },
  current,
}: {
  use: FinalizerUse;
  current: boolean;
}): ReactNode {
  return (
    <tr className={clsx('relative border-t align-top', current ? 'bg-hover' : 'hover:bg-hover')}>
      <td className={clsx(current && 'shadow-[inset_3px_0] shadow-accent')}>
        <ViewLink to={{ finalizer: name }} aria-current={current} className="after:absolute after:inset-0">
          <Code text={name} />
        </ViewLink>
        <div className="line-clamp-2 text-sm text-muted">
          {terminating > 0 && (
            <span className="font-medium text-warn @xl:hidden">
              {formatCount(terminating)} terminating of{' '}
            </span>
          )}
          {kinds.map(({ kind, count }) => counted(count, kind)).join(', ')}
        </div>
      </td>
      <td
        className={clsx(
          'text-right tabular-nums @max-xl:hidden',
          terminating > 0 ? 'font-semibold text-warn' : 'text-muted',
        )}
      >
        {formatCount(terminating)}
      </td>
      <td>
        <div className="flex flex-col items-start gap-1">
          {verdicts.map(({ verdict, holders }) => (
            <VerdictBadge key={verdict} verdict={verdict}>
              {verdict}
              {verdicts.length > 1 && ` on ${formatCount(holders)}`}
            </VerdictBadge>
          ))}
        </div>
      </td>
    </tr>
  );
}

export function FinalizersPage(): ReactNode {
  const { cluster } = useWorkspace();
  const { ns, finalizer, filter: typed = '' } = useViewState().state;
  const finalizers = useEndpoint(
    finalizersEndpoint,
    { params: { name: cluster }, query: { namespace: ns } },
    { refreshOn: ['objects', 'findings'] },
  );
  if (!finalizers.data) return <Pending query={finalizers} what="the finalizers" />;
  const { items } = finalizers.data;
  const matches = items.filter(({ name }) => name.toLowerCase().includes(typed.trim().toLowerCase()));
  return (
    <div className="mx-auto max-w-4xl space-y-4 p-4 xl:p-6">
      <header className="flex flex-wrap items-end justify-between gap-3">
        <div>
          <h2 className="text-xl font-semibold">Finalizers</h2>
          <p className="text-body">
            {formatCount(items.length)} in use{ns && ` in namespace ${ns}`}, the worst verdict first
          </p>
        </div>
        <SearchField label="Filter finalizers" parameter="filter" className="w-56" />
      </header>
      <div className="overflow-hidden rounded-[10px] border border-edge bg-surface">
        <table aria-label="Finalizers" className="w-full [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-2">
          <thead className="text-left text-sm text-muted *:*:font-medium">
            <tr>
              <th className="w-full">Finalizer, and who holds it</th>
              <th className="@max-xl:hidden">Terminating</th>
              <th>Verdict</th>
            </tr>
          </thead>
          <tbody>
            {matches.slice(0, MAX_ROWS).map((use) => (
              <Row key={use.name} use={use} current={use.name === finalizer} />
            ))}
          </tbody>
        </table>
        {matches.length === 0 && (
          <p className="border-t p-3 text-muted">
            {typed ? 'No finalizer has that in its name.' : 'No object in sight has a finalizer.'}
          </p>
        )}
        {matches.length > MAX_ROWS && (
          <p className="border-t p-3 text-muted">Filter by name to see the others.</p>
        )}
      </div>
    </div>
  );
}
