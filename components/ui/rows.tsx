import { type ReactNode, useState } from 'react';
import { formatCount } from '@/lib/model/text/sentence';

const FIRST_ROWS = 5;

interface RowsProps {
  children: ReactNode[];
  /** The full count, if the list was cut before it came. */
  total?: number;
}

/** A boxed list that shows its first few rows until it is asked for the rest. */
export function Rows({ children, total = children.length }: RowsProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const shown = isOpen || children.length <= FIRST_ROWS + 1 ? children : children.slice(0, FIRST_ROWS);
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
