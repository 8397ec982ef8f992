import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import { SINCE_TONES } from '@/components/ui/since';
import type { Since } from '@/lib/model/history/past';
import { formatCount } from '@/lib/model/text/sentence';
import type { ForecastMark } from './forecast-marks';

export const BORDERS = {
  neutral: 'border border-edge',
  warn: 'border border-warn-solid ring-[0.6px] ring-warn-solid',
  bad: 'border border-bad-solid ring-[0.6px] ring-bad-solid',
};
export const INKS: Record<Tone, string> = {
  neutral: 'text-muted',
  good: 'text-good',
  warn: 'text-warn',
  bad: 'text-bad',
};

const MARKS: Record<ForecastMark['outcome'], { tone: Tone; words: string; border?: string }> = {
  gone: { tone: 'bad', words: 'would go', border: BORDERS.bad },
  afterwards: { tone: 'bad', words: 'would go later', border: BORDERS.bad },
  onceCleared: { tone: 'warn', words: 'would go after the hang', border: BORDERS.warn },
  stuck: { tone: 'warn', words: 'would hang', border: BORDERS.warn },
  uncertain: { tone: 'warn', words: 'may go', border: 'border-2 border-dashed border-warn-solid' },
  stays: { tone: 'neutral', words: 'would stay' },
};

export function forecastBorder(mark: ForecastMark | undefined): string | undefined {
  return mark && MARKS[mark.outcome].border;
}

export function ForecastBadge({ mark }: { mark: ForecastMark }): ReactNode {
  return (
    <Badge tone={MARKS[mark.outcome].tone} className="absolute -top-2.5 right-2 ring-2 ring-canvas">
      {mark.some && 'some '}
      {MARKS[mark.outcome].words}
    </Badge>
  );
}

interface Bygone {
  type: string;
  since?: Since;
  /** These two are of a stack. */
  goneSince?: number;
  count?: number;
  goneUnder?: number;
}

function fateOf({ since, goneSince = 0, count = 0, goneUnder = 0 }: Bygone): string | undefined {
  if (since) return `${since} since`;
  if (goneUnder > 0) return `${formatCount(goneUnder)} under it gone`;
  if (goneSince === 0) return undefined;
  return goneSince < count ? `${formatCount(goneSince)} gone since` : 'gone since';
}

/** On a card or a stack of the past: what has become of it. */
export function SinceBadge({ node }: { node: Bygone }): ReactNode {
  const fate = fateOf(node);
  return (
    fate && (
      <Badge
        tone={SINCE_TONES[node.since ?? 'gone']}
        className="absolute -top-2 right-2 h-4! ring-2 ring-canvas"
      >
        {fate}
      </Badge>
    )
  );
}
