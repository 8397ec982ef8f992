/** Making a formatter costs more than drawing the row that it is for. */
function formatter(options: Intl.DateTimeFormatOptions): (at: string | number) => string {
  const format = new Intl.DateTimeFormat('en-GB', options);
  return (at) => {
    const date = new Date(at);
    return Number.isNaN(date.getTime()) ? 'unknown' : format.format(date);
  };
}

/** "09:14:02", in the reader's time zone. */
export const formatClock = formatter({ timeStyle: 'medium' });

/** "3 Mar 2026". */
export const formatDay = formatter({ dateStyle: 'medium' });

const formatZonedClock = formatter({ timeStyle: 'long' });

/** "3 Mar 2026, 09:14:02 CET". */
export function formatMoment(at: string): string {
  return `${formatDay(at)}, ${formatZonedClock(at)}`;
}
