import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { PageHeader } from '@/components/ui/page-header';
import { Pending } from '@/components/ui/pending';
import { Section } from '@/components/ui/section';
import { type KindGraph, kindsEndpoint } from '@/lib/model/api/summaries';
import { counted } from '@/lib/model/text/sentence';
import { Family, Wire } from './family';
import { KindCard } from './kind-card';
import { familiesOf } from './layout';

const LEGEND = {
  controller: { count: 2, controller: 2, blocking: 0 },
  'not all as controller': { count: 2, controller: 0, blocking: 0 },
  'all blocking': { count: 2, controller: 2, blocking: 2 },
  'some blocking': { count: 2, controller: 2, blocking: 1 },
};

/** The kinds that match, with their owners and dependents. */
function filtered({ kinds, edges }: KindGraph, typed: string): KindGraph {
  const matches = (text: string): boolean => text.toLowerCase().includes(typed.trim().toLowerCase());
  const found = new Set(
    kinds
      .filter(
        ({ groupKind, finalizers }) => matches(groupKind) || finalizers.some(({ name }) => matches(name)),
      )
      .map(({ groupKind }) => groupKind),
  );
  const near = edges.filter(({ owner, dependent }) => found.has(owner) || found.has(dependent));
  const drawn = new Set([...found, ...near.flatMap(({ owner, dependent }) => [owner, dependent])]);
  return { kinds: kinds.filter(({ groupKind }) => drawn.has(groupKind)), edges: near };
}

function Legend(): ReactNode {
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1 text-sm text-muted">
      {Object.entries(LEGEND).map(([words, edge]) => (
        <li key={words} className="flex items-center gap-1.5">
          <svg aria-hidden width={28} height={10}>
            <Wire edge={edge} points={[0, 26].map((x) => ({ x, y: 5 }))} />
          </svg>
          {words}
        </li>
      ))}
      <li>A count opens its objects</li>
    </ul>
  );
}

export function KindsPage(): ReactNode {
  const { cluster } = useWorkspace();
  const { ns, edge, filter: typed = '' } = useViewState().state;
  const query = useEndpoint(
    kindsEndpoint,
    { params: { name: cluster }, query: { namespace: ns } },
    { refreshOn: ['objects', 'findings'] },
  );
  if (!query.data) return <Pending query={query} what="the kinds" />;
  const { families, loners } = familiesOf(filtered(query.data, typed));
  return (
    <div className="space-y-4 p-4 xl:p-6">
      <PageHeader title="Kinds">
        {counted(query.data.kinds.length, 'kind')} with owners, dependents or finalizers
        {ns && ` in namespace ${ns}`}
      </PageHeader>
      {families.length > 0 && (
        <Section title="Owners, left of their dependents">
          <Legend />
          <div className="flex flex-wrap items-start gap-x-10 gap-y-6 pt-2">
            {families.map((family) => (
              <Family key={family.kinds[0]?.groupKind} family={family} selected={edge} />
            ))}
          </div>
        </Section>
      )}
      {loners.length > 0 && (
        <Section title="Finalizers only">
          <div className="flex flex-wrap items-start gap-3">
            {loners.map((kind) => (
              <KindCard key={kind.groupKind} kind={kind} />
            ))}
          </div>
        </Section>
      )}
      {families.length + loners.length === 0 && (
        <p className="text-muted">
          {typed
            ? 'No kind or finalizer has that in its name.'
            : 'No object in sight has an owner or a finalizer.'}
        </p>
      )}
    </div>
  );
}
