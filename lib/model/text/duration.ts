const MINUTE = 60;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** "41 s", "3 h 19 m", "2 d". */
export function formatDuration(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < MINUTE) return `${seconds} s`;
  if (seconds < HOUR) return `${Math.floor(seconds / MINUTE)} m`;
  if (seconds >= DAY) return `${Math.floor(seconds / DAY)} d`;
  const minutes = Math.floor((seconds % HOUR) / MINUTE);
  return `${Math.floor(seconds / HOUR)} h${minutes > 0 ? ` ${minutes} m` : ''}`;
}

/** Where the age is not known, `milliseconds` is the least that it can be, and under a minute that says nothing. */
export function formatAge(milliseconds: number, isUnknown = false, unknown = 'unknown'): string {
  if (!isUnknown) return formatDuration(milliseconds);
  return milliseconds < MINUTE * 1000 ? unknown : `at least ${formatDuration(milliseconds)}`;
}
