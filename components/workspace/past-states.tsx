import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMap } from '@/components/data/use-map';
import { mapQueryOf, useViewState } from '@/components/data/view-state';
import { buttonClass } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { ViewLink } from '@/components/ui/view-link';
import { PastStrip } from './banner';
import type { Selection } from './use-selection';

export function PastBanner({ at, selection }: { at: string; selection: Selection }): ReactNode {
  const query = mapQueryOf(useViewState().state);
  const map = useMap(query);
  const { past } = (query ? map.data : selection.graph.data) ?? {};
  const back = (
    <ViewLink to={{ at: undefined }} className={buttonClass({ size: 'small' })}>
      Back to now
    </ViewLink>
  );
  return <PastStrip at={at} doubts={past?.doubts ?? []} action={back} />;
}

export function NotThen({ error }: { error: Error | null }): ReactNode {
  return (
    <EmptyState icon={History} title="That object is not in sight at this moment">
      <p>{error?.message}</p>
      <p>It may have been made later, or have gone before. Pick another moment on the strip.</p>
    </EmptyState>
  );
}
