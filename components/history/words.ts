import { formatClock, formatDay, formatMoment } from '@/components/ui/time';
import type { DeletionReason } from '@/lib/model/history/deletion';

export const REASON_LABELS: Record<DeletionReason, string> = {
  direct: 'deleted directly',
  owner: 'with its owner',
  namespace: 'with its namespace',
  definition: 'with its CRD',
  'invalid-reference': 'invalid reference',
  replaced: 'replaced',
  finished: 'finished',
  'cleaned-up': 'cleaned up',
  followed: 'followed it',
};

/** "3 Mar 2026, 09:14:02 to 09:20:00 CET", with the second day only if it is another. */
export function formatSpan({ from, to }: { from: string; to: string }): string {
  const end = formatMoment(to).replace(`${formatDay(from)}, `, '');
  return `${formatDay(from)}, ${formatClock(from)} to ${end}`;
}

/** Of one that went while nothing was watching, only a range is known. */
export function formatWhen(at: string, earliest: string | undefined): string {
  return earliest ? `Some time from ${formatSpan({ from: earliest, to: at })}` : formatMoment(at);
}
