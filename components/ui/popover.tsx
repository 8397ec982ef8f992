'use client';

import * as Radix from '@radix-ui/react-popover';
import { clsx } from 'clsx';
import type { ReactElement, ReactNode } from 'react';

interface PopoverProps extends Pick<Radix.PopoverProps, 'open' | 'onOpenChange'> {
  trigger: ReactElement;
  label: string;
  align?: 'start' | 'end';
  /** Stays open while the page behind it is used. */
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
  className = 'w-80 p-3',
  children,
  ...root
}: PopoverProps): ReactNode {
  return (
    <Radix.Root {...root}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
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
