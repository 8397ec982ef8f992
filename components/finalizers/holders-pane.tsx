import { CircleCheck, MousePointerClick } from 'lucide-react';
import type { ReactNode } from 'react';
import { ClearFinalizerButton } from '@/components/actions/buttons';
import { ObjectRow } from '@/components/browse/object-row';
import { useEndpoint } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { EvidenceList } from '@/components/ui/evidence-list';
import { Code } from '@/components/ui/code';
import { EmptyState } from '@/components/ui/empty-state';
import { Pending } from '@/components/ui/pending';
import { Rows } from '@/components/ui/rows';
import { Section } from '@/components/ui/section';
import { VerdictBadge, VERDICTS } from '@/components/ui/verdict-badge';
import { ViewLink } from '@/components/ui/view-link';
import { type HolderList, holdersEndpoint } from '@/lib/model/api/views';
import { counted } from '@/lib/model/text/sentence';

function Holders({ judgement, items, total, uids }: HolderList): ReactNode {
  const { name, verdict, basis, known } = judgement;
  return (
    <Section title={`On ${counted(total, 'object')}`} action={<VerdictBadge verdict={verdict} />}>
      <div className="space-y-2 rounded-lg border border-edge p-3">
        <p className="font-semibold">
          {basis === 'built-in' ? 'Kubernetes handles it' : VERDICTS[verdict].meaning}
        </p>
        <EvidenceList judgement={judgement} />
        {known?.ifRemoved && <p className="text-body">If it is removed: {known.ifRemoved}</p>}
        {verdict !== 'alive' && <ClearFinalizerButton finalizer={name} uids={uids} />}
      </div>
      <Rows total={total}>
        {items.map((item) => (
          <li key={item.object.uid} className="hover:bg-hover">
            <ViewLink to={{ uid: item.object.uid }} className="flex items-center gap-2.5">
              <ObjectRow {...item} />
            </ViewLink>
          </li>
        ))}
      </Rows>
    </Section>
  );
}

/** One finalizer: its verdict with the evidence, and the objects that hold it. */
export function HoldersPane(): ReactNode {
  const { cluster } = useWorkspace();
  const { ns, finalizer = '' } = useViewState().state;
  const holders = useEndpoint(
    holdersEndpoint,
    { params: { name: cluster }, query: { finalizer, namespace: ns } },
    { refreshOn: ['objects', 'findings'], enabled: finalizer !== '' },
  );
  if (!finalizer) {
    return (
      <EmptyState icon={MousePointerClick} title="Choose a finalizer">
        Its verdict, the evidence and the objects that hold it appear here.
      </EmptyState>
    );
  }
  if (!holders.data) return <Pending query={holders} what="its holders" />;
  if (holders.data.groups.length === 0) {
    return (
      <EmptyState icon={CircleCheck} title="Nothing holds it">
        No object in sight{ns && ` in namespace ${ns}`} has <Code text={finalizer} />.
      </EmptyState>
    );
  }
  return (
    <div className="space-y-4 p-4 xl:px-[18px]">
      <header className="space-y-1">
        <p className="text-muted">Finalizer{ns && ` in ${ns}`}</p>
        <h2 className="text-lg font-semibold">
          <Code text={finalizer} />
        </h2>
      </header>
      {holders.data.groups.map((group) => (
        <Holders key={group.judgement.verdict} {...group} />
      ))}
    </div>
  );
}
