import type { UseQueryResult } from '@tanstack/react-query';
import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTimeline } from '@/components/data/use-timeline';
import { useViewState } from '@/components/data/view-state';
import { useWorkspace } from '@/components/data/workspace-context';
import { timelineEndpoint } from '@/lib/model/api/history';
import type { Timeline } from '@/lib/model/history/cascade';

export const HOUR_MS = 3_600_000;
const DAY = 24;
const RANGES = [1, 6, DAY, 7 * DAY, 30 * DAY];

/** Over the hours in the URL or else, given the cluster's time, over enough of them to hold the moment on the screen. */
export function useChosenTimeline(now?: string): UseQueryResult<Timeline> {
  const [{ at }, { state }] = [useWorkspace(), useViewState()];
  const chosen = timelineEndpoint.query.shape.hours.safeParse(Number(state.hours)).data;
  const age = at && now ? (Date.parse(now) - Date.parse(at)) / HOUR_MS : 0;
  const enough = age > DAY - 1 ? (RANGES.find((hours) => hours > age + 1) ?? RANGES.at(-1)) : undefined;
  return useTimeline(chosen ?? enough);
}

export function RangeSelect({ hours }: { hours: number }): ReactNode {
  const { go } = useViewState();
  return (
    <span className="relative inline-block">
      <select
        aria-label="How far back to count"
        value={hours}
        onChange={({ target }) => go({ hours: target.value }, { replace: true })}
        className="h-6 cursor-pointer appearance-none rounded-md bg-surface pr-5 pl-1 font-medium text-ink [field-sizing:content] hover:bg-soft"
      >
        {[...new Set([...RANGES, hours])]
          .sort((a, b) => a - b)
          .map((range) => (
            <option key={range} value={range}>
              {range > DAY && range % DAY === 0 ? `${range / DAY} d` : `${range} h`}
            </option>
          ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-1.5 right-1 size-3 text-muted" />
    </span>
  );
}
