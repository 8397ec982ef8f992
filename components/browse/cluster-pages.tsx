import { Cog, History, LayoutGrid, Lock, type LucideIcon, Workflow } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { tallyOf, useTimeline } from '@/components/data/use-timeline';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { buttonClass } from '@/components/ui/button';
import { ViewLink } from '@/components/ui/view-link';
import { finalizersEndpoint } from '@/lib/model/api/views';
import { formatCount } from '@/lib/model/text/sentence';
import { LINK_ROW, ListHeading } from './rows';

function FinalizerCount(): ReactNode {
  const input = { params: { name: useWorkspace().cluster }, query: { namespace: useViewState().state.ns } };
  const { data } = useEndpoint(finalizersEndpoint, input, { refreshOn: ['objects'] });
  return data && formatCount(data.items.length);
}

function DeletedCount(): ReactNode {
  const { data } = useTimeline(24);
  return data && `${formatCount(tallyOf(data).count)} in 24 h`;
}

interface ClusterPage {
  page: string;
  label: string;
  Icon: LucideIcon;
  /** What stands at the right of its row. */
  Count?: ComponentType;
  /** It also stands under the lists of findings. */
  isPinned?: boolean;
  needsHistory?: boolean;
}

const PAGES: ClusterPage[] = [
  { page: 'overview', label: 'Overview', Icon: LayoutGrid, isPinned: true },
  { page: 'controllers', label: 'Controllers', Icon: Cog },
  { page: 'finalizers', label: 'Finalizers', Icon: Lock, Count: FinalizerCount, isPinned: true },
  { page: 'kinds', label: 'Kinds', Icon: Workflow },
  { page: 'deleted', label: 'Recently deleted', Icon: History, Count: DeletedCount, needsHistory: true },
];

export function ClusterPages(): ReactNode {
  const { state } = useViewState();
  const { hasHistory } = useWorkspace();
  return (
    <nav aria-label="Views">
      <ListHeading>Cluster</ListHeading>
      {PAGES.filter(({ needsHistory }) => !needsHistory || hasHistory).map(({ page, label, Icon, Count }) => (
        <ViewLink
          key={page}
          to={{ uid: undefined, page }}
          aria-current={state.page === page}
          className={LINK_ROW}
        >
          <Icon /> <span className="flex-1">{label}</span>{' '}
          <span className="font-normal text-body tabular-nums">{Count && <Count />}</span>
        </ViewLink>
      ))}
    </nav>
  );
}

export function PinnedPages(): ReactNode {
  const { state } = useViewState();
  return (
    <nav aria-label="Views" className="flex shrink-0 gap-1 border-t p-2">
      {PAGES.filter(({ isPinned }) => isPinned).map(({ page, label, Icon }) => (
        <ViewLink
          key={page}
          to={{ uid: undefined, page }}
          aria-current={state.page === page}
          className={`${buttonClass({ variant: 'quiet' })} flex-1 aria-[current=true]:bg-soft aria-[current=true]:text-ink`}
        >
          <Icon /> {label}
        </ViewLink>
      ))}
    </nav>
  );
}
