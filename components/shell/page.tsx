import type { ReactNode } from 'react';
import { TopBar } from './top-bar';

/** A page that is not a workspace. `actions` stand beside its title. */
export function Page({
  title,
  actions,
  children,
}: {
  title?: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-h-dvh flex-col">
      <TopBar />
      <main className="flex-1 bg-canvas">
        <div className="mx-auto max-w-5xl space-y-4 p-4 md:p-6">
          <div className="flex flex-wrap items-center justify-between gap-3">
            <h1 className={title ? 'text-xl font-semibold' : 'sr-only'}>{title ?? 'Ownerscope'}</h1>
            {actions}
          </div>
          {children}
        </div>
      </main>
    </div>
  );
}
