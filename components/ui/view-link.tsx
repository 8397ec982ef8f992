'use client';

import type { ComponentProps, ReactNode } from 'react';
import { useViewState, type ViewPatch } from '@/components/data/view-state';

/** A real link to another state of this screen, so that it also opens in a new tab. */
export function ViewLink({ to, ...props }: { to: ViewPatch } & ComponentProps<'a'>): ReactNode {
  const { hrefOf, go } = useViewState();
  return (
    <a
      href={hrefOf(to)}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        go(to);
      }}
      {...props}
    />
  );
}
