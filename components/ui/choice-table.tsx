import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { ViewPatch } from '@/components/data/view-state';
import { ViewLink } from './view-link';

const MAX_ROWS = 500;

interface ChoiceRowProps {
  to: ViewPatch;
  current: boolean;
  name: ReactNode;
  caption: ReactNode;
  /** The other cells. */
  children: ReactNode;
}

export function ChoiceRow({ to, current, name, caption, children }: ChoiceRowProps): ReactNode {
  return (
    <tr className={clsx('relative border-t align-top', current ? 'bg-hover' : 'hover:bg-hover')}>
      <td className={clsx(current && 'shadow-[inset_3px_0] shadow-accent')}>
        <ViewLink to={to} aria-current={current} className="after:absolute after:inset-0">
          {name}
        </ViewLink>
        <div className="line-clamp-2 text-sm text-muted">{caption}</div>
      </td>
      {children}
    </tr>
  );
}

interface ChoiceTableProps {
  label: string;
  headings: ReactNode;
  /** Said when there are no rows. */
  empty: string;
  children: ReactNode[];
}

/** A table whose rows each open something in the details pane. */
export function ChoiceTable({ label, headings, empty, children }: ChoiceTableProps): ReactNode {
  return (
    <div className="overflow-hidden rounded-[10px] border border-edge bg-surface">
      <table aria-label={label} className="w-full [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-2">
        <thead className="text-left text-sm text-muted *:*:font-medium">
          <tr>{headings}</tr>
        </thead>
        <tbody>{children.slice(0, MAX_ROWS)}</tbody>
      </table>
      {children.length === 0 && <p className="border-t p-3 text-muted">{empty}</p>}
      {children.length > MAX_ROWS && (
        <p className="border-t p-3 text-muted">Filter by name to see the others.</p>
      )}
    </div>
  );
}
