import type { ReactNode } from 'react';
import { SearchField } from './search-field';

/** The head of a page that sums up the cluster, with the field that filters it. */
export function PageHeader({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <header className="flex flex-wrap items-end justify-between gap-3">
      <div>
        <h2 className="text-xl font-semibold">{title}</h2>
        <p className="text-body">{children}</p>
      </div>
      <SearchField label={`Filter ${title.toLowerCase()}`} parameter="filter" className="w-56" />
    </header>
  );
}
