import { clsx } from 'clsx';
import type { KeyboardEvent, ReactNode } from 'react';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { Button } from '@/components/ui/button';
import { formatMoment } from '@/components/ui/time';
import type { Timeline } from '@/lib/model/history/cascade';
import { counted, formatCount } from '@/lib/model/text/sentence';
import { type Bucket, momentAfterKey, stopsOf } from './moments';
import { HOUR_MS, RangeSelect, useChosenTimeline } from './range';
import { formatSpan } from './words';

const BAR_PX = { tallest: 26, notable: 8, routine: 4, empty: 2 };

function wordsOf({ count, routine, ...span }: Bucket, gaps: Timeline['gaps']): string {
  const churn = routine > 0 ? `, and ${formatCount(routine)} as routine churn` : '';
  const hasGap = gaps.some(({ from, to }) => from < span.to && to > span.from);
  return `${formatSpan(span)}: ${counted(count, 'object')} deleted${churn}.${hasGap ? ' For some of it nothing was watching.' : ''}`;
}

/** By the root, so that a namespace of thousands does not flatten the one Secret that matters. */
function heightOf({ count, routine }: Bucket, most: number): number {
  const least = count > 0 ? BAR_PX.notable : routine > 0 ? BAR_PX.routine : BAR_PX.empty;
  return Math.max(least, BAR_PX.tallest * Math.sqrt((count + routine) / most));
}

function Track({ timeline }: { timeline: Timeline }): ReactNode {
  const [{ at }, { go }] = [useWorkspace(), useViewState()];
  const { buckets, gaps, hours, reach } = timeline;
  const stops = stopsOf(timeline);
  const most = Math.max(1, ...buckets.map(({ count, routine }) => count + routine));
  const shareOf = (time: string): number =>
    Math.max(0, Math.min(100, (100 * (Date.parse(time) - Date.parse(timeline.from))) / (hours * HOUR_MS)));
  const place = at ? shareOf(at) : 100;
  const current = stops.find(({ to }) => at !== undefined && Date.parse(to) > Date.parse(at));

  // The range goes into the URL, or it could change under the pointer. Back leaves the past in one step.
  const pick = (choose: (latest: string | undefined) => string | undefined): void =>
    go((latest) => ({ at: choose(latest.at), hours: String(hours) }), { replace: at !== undefined });
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.altKey || event.metaKey || momentAfterKey(event.key, stops, at) === null) return;
    event.preventDefault();
    pick((latest) => momentAfterKey(event.key, stops, latest) ?? undefined);
  };

  return (
    <div
      role="slider"
      tabIndex={0}
      aria-label="Moment"
      aria-description="Arrow keys step through time, Page Up and Page Down go from one deletion to the next, and End returns to now."
      aria-valuemin={0}
      aria-valuemax={100}
      aria-valuenow={Math.round(place)}
      aria-valuetext={at ? `${formatMoment(at)}. ${current ? wordsOf(current, gaps) : ''}` : 'Now'}
      onKeyDown={onKeyDown}
      className="relative flex h-8 min-w-0 flex-1 rounded-sm outline-offset-2"
    >
      {stops.length < buckets.length && (
        <div
          title={reach ? `The history reaches back to ${formatMoment(reach)}.` : undefined}
          style={{ flex: buckets.length - stops.length }}
          className="mb-0.5 min-w-0 truncate border-b border-dashed border-edge text-center text-sm leading-7 text-muted"
        >
          {stops.length < buckets.length / 2 && 'not recorded'}
        </div>
      )}
      {stops.map((stop) => (
        <div
          key={stop.from}
          title={wordsOf(stop, gaps)}
          onClick={() => pick(() => stop.from)}
          className="flex min-w-0 flex-1 cursor-pointer items-end justify-center rounded-sm pb-0.5 hover:bg-soft"
        >
          <div
            className={clsx('w-5/6 rounded-[2px]', stop.count > 0 ? 'bg-warn-solid' : 'bg-wire/50')}
            style={{ height: heightOf(stop, most) }}
          />
        </div>
      ))}
      {gaps.map(({ from, to }) => (
        <div
          key={from}
          className="hatched pointer-events-none absolute inset-y-0 min-w-1"
          style={{ left: `${shareOf(from)}%`, width: `${shareOf(to) - shareOf(from)}%` }}
        />
      ))}
      <div className="pointer-events-none absolute inset-y-0 w-0.5 bg-accent" style={{ left: `${place}%` }} />
    </div>
  );
}

/** Deletions over time, on which a past moment is picked. `now` is the cluster's time, whatever is on the screen. */
export function TimeStrip({ now }: { now: string }): ReactNode {
  const [{ at }, { go }] = [useWorkspace(), useViewState()];
  const { data: timeline, error } = useChosenTimeline(now);
  const gaps = timeline?.gaps ?? [];
  return (
    <div
      role="group"
      aria-label="Deletions over time"
      className="mx-3 mb-3 flex h-[46px] shrink-0 items-center gap-2.5 rounded-[10px] border border-edge bg-surface pr-1.5 pl-3"
    >
      <span className="shrink-0 text-muted">
        <span className="@max-md:hidden">Deletions </span>
        {timeline && <RangeSelect hours={timeline.hours} />}
      </span>
      {timeline ? (
        <Track timeline={timeline} />
      ) : (
        <span className="flex-1 truncate text-muted">{error && `cannot be read. ${error.message}`}</span>
      )}
      {gaps.length > 0 && (
        <span
          title={['Nothing was watching:', ...gaps.map(formatSpan)].join('\n')}
          className="flex shrink-0 items-center gap-1 text-sm text-muted"
        >
          <span className="hatched size-3" /> {counted(gaps.length, 'gap')}
        </span>
      )}
      <Button
        size="small"
        variant={at ? 'plain' : 'quiet'}
        aria-pressed={!at}
        onClick={() => go({ at: undefined })}
      >
        Now
      </Button>
    </div>
  );
}
