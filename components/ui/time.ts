export { formatDuration } from '@/lib/model/time';

/** "09:14:02", in the reader's time zone. */
export function formatClock(at: string): string {
  return new Date(at).toLocaleTimeString('en-GB');
}

/** "3 Mar 2026". */
export function formatDay(at: string | number): string {
  return new Date(at).toLocaleDateString('en-GB', { dateStyle: 'medium' });
}

/** "3 Mar 2026, 09:14:02 CET". */
export function formatMoment(at: string): string {
  return `${formatDay(at)}, ${new Date(at).toLocaleTimeString('en-GB', { timeStyle: 'long' })}`;
}
