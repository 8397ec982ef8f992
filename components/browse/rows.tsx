import type { ReactNode } from 'react';

export const ROW =
  'flex items-center gap-2.5 px-4 py-[7px] -outline-offset-2 [&>svg]:size-[15px] [&>svg]:shrink-0';
export const LINK_ROW = `${ROW} hover:bg-hover aria-[current=true]:bg-soft aria-[current=true]:font-semibold`;

export function ListHeading({ children }: { children: ReactNode }): ReactNode {
  return (
    <h2 className="px-4 pt-[18px] pb-2 text-xs font-semibold tracking-wide text-muted uppercase">
      {children}
    </h2>
  );
}
