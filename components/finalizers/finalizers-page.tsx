import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { ChoiceRow, ChoiceTable } from '@/components/ui/choice-table';
import { Code } from '@/components/ui/code';
import { PageHeader } from '@/components/ui/page-header';
import { Pending } from '@/components/ui/pending';
import { VerdictBadge } from '@/components/ui/verdict-badge';
import { finalizersEndpoint, type FinalizerUse } from '@/lib/model/api/views';
import { counted, formatCount } from '@/lib/model/text/sentence';

function Row({
  use: { name, kinds, terminating, verdicts },
  current,
}: {
  use: FinalizerUse;
  current: boolean;
}): ReactNode {
  return (
    <ChoiceRow
      to={{ finalizer: name }}
      current={current}
      name={<Code text={name} />}
      caption={
        <>
          {terminating > 0 && (
            <span className="font-medium text-warn @xl:hidden">
              {formatCount(terminating)} terminating of{' '}
            </span>
          )}
          {kinds.map(({ kind, count }) => counted(count, kind)).join(', ')}
        </>
      }
    >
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
    </ChoiceRow>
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
      <PageHeader title="Finalizers">
        {formatCount(items.length)} in use{ns && ` in namespace ${ns}`}, the worst verdict first
      </PageHeader>
      <ChoiceTable
        label="Finalizers"
        empty={typed ? 'No finalizer has that in its name.' : 'No object in sight has a finalizer.'}
        headings={
          <>
            <th className="w-full">Finalizer, and who holds it</th>
            <th className="@max-xl:hidden">Terminating</th>
            <th>Verdict</th>
          </>
        }
      >
        {matches.map((use) => (
          <Row key={use.name} use={use} current={use.name === finalizer} />
        ))}
      </ChoiceTable>
    </div>
  );
}
