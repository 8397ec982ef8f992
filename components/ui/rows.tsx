import { type ReactNode, useState } from 'react';
import { formatCount } from '@/lib/model/text/sentence';

interface RowsProps {
  children: ReactNode[];
  /** The full count, if the list was cut before it came. */
  total?: number;
  /** How many are shown at first. */
  first?: number;
}

/** A boxed list that shows its first few rows until it is asked for the rest. */
export function Rows({ children, total = children.length, first = 5 }: RowsProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const shown = isOpen || children.length <= first + 1 ? children : children.slice(0, first);
  const more = `${formatCount(total - shown.length)} more`;
  return (
    <ul className="divide-y rounded-lg border *:px-3 *:py-1.5">
      {shown}
      {shown.length < total && (
        <li className="text-sm text-muted">
          {shown.length < children.length ? (
            <button type="button" className="hover:text-ink" onClick={() => setOpen(true)}>
              {more}…
            </button>
          ) : (
            `and ${more}`
          )}
        </li>
      )}
    </ul>
  );
}
