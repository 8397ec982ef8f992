import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { Code } from '@/components/ui/code';
import { PageHeader } from '@/components/ui/page-header';
import { Pending } from '@/components/ui/pending';
import { ChoiceRow, ChoiceTable } from '@/components/ui/choice-table';
import { VerdictBadge } from '@/components/ui/verdict-badge';
import { type ControllerItem, controllersEndpoint } from '@/lib/model/api/summaries';
import { kindNameOf } from '@/lib/model/objects/ref';
import { counted, formatCount, listed } from '@/lib/model/text/sentence';
import { captionOf } from './words';

function matches(
  { name, project = '', namespace = '', finalizers, kinds }: ControllerItem,
  typed: string,
): boolean {
  return [name, project, namespace, ...finalizers, ...kinds].some((text) =>
    text.toLowerCase().includes(typed.trim().toLowerCase()),
  );
}

function Row({ item, current }: { item: ControllerItem; current: boolean }): ReactNode {
  const { id, name, knownBy, verdict, finalizers, kinds, webhooks, objectCount } = item;
  const isNamed = knownBy === 'workload' || knownBy === 'kubernetes';
  const others = [
    ...(finalizers.length > 0 ? [counted(finalizers.length, 'finalizer')] : []),
    ...(webhooks.length > 0 ? [counted(webhooks.length, 'webhook')] : []),
  ];
  return (
    <ChoiceRow
      to={{ controller: id }}
      current={current}
      name={isNamed ? <span className="font-semibold wrap-anywhere">{name}</span> : <Code text={name} />}
      caption={captionOf(item)}
    >
      <td className="@max-xl:hidden">
        <div className="line-clamp-2 wrap-anywhere">{listed(kinds.map(kindNameOf)).summary}</div>
        <div className="text-sm text-muted">{others.join(', ')}</div>
      </td>
      <td className={clsx('text-right tabular-nums', objectCount === 0 && 'text-muted')}>
        {formatCount(objectCount)}
      </td>
      <td>
        <VerdictBadge verdict={verdict} />
      </td>
    </ChoiceRow>
  );
}

export function ControllersPage(): ReactNode {
  const { cluster } = useWorkspace();
  const { ns, controller, filter: typed = '' } = useViewState().state;
  const controllers = useEndpoint(
    controllersEndpoint,
    { params: { name: cluster }, query: { namespace: ns } },
    { refreshOn: ['objects', 'findings'] },
  );
  if (!controllers.data) return <Pending query={controllers} what="the controllers" />;
  const { items } = controllers.data;
  return (
    <div className="mx-auto max-w-4xl space-y-4 p-4 xl:p-6">
      <PageHeader title="Controllers">
        {formatCount(items.length)} in sight{ns && ` for namespace ${ns}`}, the worst verdict first
      </PageHeader>
      <ChoiceTable
        label="Controllers"
        empty={
          typed ? 'No controller has that in its name, kinds or finalizers.' : 'No controller is in sight.'
        }
        headings={
          <>
            <th className="w-1/2 @max-xl:w-full">Controller</th>
            <th className="w-1/2 @max-xl:hidden">Serves</th>
            <th title="How many objects depend on it">Objects</th>
            <th>Verdict</th>
          </>
        }
      >
        {items
          .filter((item) => matches(item, typed))
          .map((item) => (
            <Row key={item.id} item={item} current={item.id === controller} />
          ))}
      </ChoiceTable>
    </div>
  );
}
