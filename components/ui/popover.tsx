'use client';

import * as Radix from '@radix-ui/react-popover';
import { clsx } from 'clsx';
import type { ReactElement, ReactNode } from 'react';
import { DETAILS_ID } from './skip-to-details';

/** The top of the details pane or, where that is not on the screen, the foot of the page. */
const OVER_DETAILS = {
  current: {
    getBoundingClientRect: (): DOMRect => {
      const pane = document.getElementById(DETAILS_ID)?.getBoundingClientRect();
      const { x, y, width } = pane?.width ? pane : { x: 0, y: innerHeight - 52, width: innerWidth };
      return new DOMRect(x + 8, y, width - 16, 0);
    },
  },
};

interface PopoverProps extends Pick<Radix.PopoverProps, 'open' | 'onOpenChange'> {
  trigger: ReactElement;
  label: string;
  align?: 'start' | 'end';
  /** Stays open while the graph is used, and lies over the details so as not to cover it. */
  pinned?: boolean;
  /** Replaces the default width and padding. */
  className?: string;
  children: ReactNode;
}

export function Popover({
  trigger,
  label,
  align = 'start',
  pinned,
  className = pinned
    ? 'w-(--radix-popover-trigger-width) p-3.5 max-lg:max-h-[45dvh] lg:h-(--radix-popover-content-available-height)'
    : 'w-80 p-3',
  children,
  ...root
}: PopoverProps): ReactNode {
  return (
    <Radix.Root {...root}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      {pinned && <Radix.Anchor virtualRef={OVER_DETAILS} />}
      <Radix.Portal>
        <Radix.Content
          aria-label={label}
          align={align}
          sideOffset={6}
          collisionPadding={8}
          onInteractOutside={(event) => pinned && event.preventDefault()}
          className={clsx(
            'z-30 max-h-(--radix-popover-content-available-height) max-w-[calc(100vw-16px)] overflow-y-auto',
            'rounded-xl border border-edge bg-surface shadow-lg outline-none',
            className,
          )}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
