import type { ReactNode } from 'react';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { ViewLink } from '@/components/ui/view-link';
import { NEW_FOR_DAYS } from '@/lib/model/diagnosis/acceptance';
import { formatCount } from '@/lib/model/text/sentence';

export type Shown = 'new' | 'accepted';
export interface ShownCounts {
  newCount?: number;
  acceptedCount?: number;
}

/** What to say when such a list is empty. */
export const NOTHING_SHOWN: Record<Shown, { calm: string; about: string }> = {
  new: { calm: 'Nothing new here', about: `A finding is new for ${NEW_FOR_DAYS} days after it arose.` },
  accepted: {
    calm: 'Nothing accepted here',
    about: 'An accepted finding waits here until it expires or gets worse.',
  },
};

/** Nothing for all that are not accepted. */
export function useShown(): Shown | undefined {
  const { show } = useViewState().state;
  return show === 'new' || show === 'accepted' ? show : undefined;
}

/** Narrows the open tab to what is new or accepted, which only a live cluster knows. */
export function ShowBar({ newCount, acceptedCount }: ShownCounts): ReactNode {
  const [{ mode }, shown] = [useWorkspace(), useShown()];
  if (mode !== 'live') return null;
  const choices = [
    { show: undefined, label: 'Open' },
    { show: 'new', label: 'New', count: newCount },
    { show: 'accepted', label: 'Accepted', count: acceptedCount },
  ];
  return (
    <nav aria-label="Show" className="flex shrink-0 gap-1 border-b px-2.5 py-1.5 text-sm">
      {choices.map(({ show, label, count = 0 }) => (
        <ViewLink
          key={label}
          to={{ show }}
          aria-current={show === shown}
          className="rounded-md px-1.5 py-0.5 text-muted hover:bg-hover aria-[current=true]:bg-soft aria-[current=true]:font-medium aria-[current=true]:text-ink"
        >
          {label}
          {count > 0 && ` ${formatCount(count)}`}
        </ViewLink>
      ))}
    </nav>
  );
}
