import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface EmptyStateProps {
  icon: LucideIcon;
  title: ReactNode;
  actions?: ReactNode;
  /** What is happening, and what to do about it. */
  children?: ReactNode;
}

/** Fills a pane that has nothing else to show. */
export function EmptyState({ icon: Icon, title, actions, children }: EmptyStateProps): ReactNode {
  return (
    <div
      role="status"
      className="mx-auto flex max-w-md flex-col items-center gap-2 px-6 pt-[16dvh] pb-8 text-center"
    >
      <span className="mb-1 grid size-10 place-items-center rounded-full bg-soft text-body">
        <Icon className="size-5" />
      </span>
      <h2 className="text-lg font-semibold wrap-anywhere">{title}</h2>
      <div className="max-w-full space-y-2 wrap-anywhere text-body">{children}</div>
      {actions && <div className="mt-2 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
