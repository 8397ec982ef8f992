import type { ReactNode } from 'react';
import { useViewState } from '@/components/data/view-state';
import { Pending } from '@/components/ui/pending';
import { formatClock, formatDay } from '@/components/ui/time';
import { CascadeList } from './cascade-list';
import { CascadeTitle } from './cascade-title';
import { momentBefore } from './moments';
import { useChosenTimeline } from './range';

/** Stands where the findings do, which are of the present. It leads to exact moments, between those of the strip. */
export function MomentsPane({ at, now }: { at: string; now: string }): ReactNode {
  const { ns } = useViewState().state;
  const timeline = useChosenTimeline(now);
  if (!timeline.data) return <Pending query={timeline} what="the deletions" />;
  const { buckets, reach } = timeline.data;
  // The last bucket has no end yet. The one after the moment's own keeps a deletion that comes just after it.
  const before = buckets.slice(0, -1).filter(({ to }) => Date.parse(to) > Date.parse(at))[1]?.to;
  return (
    <div className="relative min-h-0 flex-1 space-y-3 overflow-y-auto p-3">
      <header className="px-1 pt-1">
        <h2 className="font-semibold">Deletions around this moment</h2>
        <p className="text-body">Choose one to go to just before it.</p>
      </header>
      <CascadeList
        query={{ namespace: ns, before }}
        empty="None up to here, routine churn aside."
        linkOf={({ beganAt }) => {
          const moment = momentBefore(beganAt, reach);
          return { to: { at: moment }, isCurrent: moment === at };
        }}
      >
        {(cascade) => (
          <>
            <CascadeTitle cascade={cascade} />{' '}
            <span className="shrink-0 text-right text-sm text-body">
              <time dateTime={cascade.at} className="block text-ink tabular-nums">
                {formatDay(cascade.at) === formatDay(at) ? formatClock(cascade.at) : formatDay(cascade.at)}
              </time>{' '}
              {Date.parse(cascade.at) > Date.parse(at) ? 'later' : 'earlier'}
            </span>
          </>
        )}
      </CascadeList>
    </div>
  );
}
