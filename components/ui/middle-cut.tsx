import { clsx } from 'clsx';
import type { ReactNode } from 'react';

const TAIL = 6;

/** One line that loses its middle when room is short, since generated names differ at the end. */
export function MiddleCut({ text, className }: { text: string; className?: string }): ReactNode {
  if (text.length <= 2 * TAIL || text.includes(' '))
    return <span className={clsx('block truncate', className)}>{text}</span>;
  // The label keeps a screen reader from hearing the two halves as two words.
  return (
    <span role="img" aria-label={text} className={clsx('flex min-w-0', className)}>
      <span className="truncate">{text.slice(0, -TAIL)}</span>
      <span className="shrink-0">{text.slice(-TAIL)}</span>
    </span>
  );
}
