'use client';

import * as Radix from '@radix-ui/react-dialog';
import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button } from './button';

interface ModalProps {
  open: boolean;
  onOpenChange: (open: boolean) => void;
  title: ReactNode;
  wide?: boolean;
  /** For a dialog whose loss would matter: a click beside it does not close it. */
  holds?: boolean;
  children: ReactNode;
}

/** The bare frame, whose title only a screen reader meets. Focus returns to where it came from. */
export function Modal({ open, onOpenChange, title, wide, holds, children }: ModalProps): ReactNode {
  const opener = useRef<Element>(null);
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          aria-describedby={undefined}
          onInteractOutside={(event) => holds && event.preventDefault()}
          onOpenAutoFocus={() => (opener.current = document.activeElement)}
          onCloseAutoFocus={() => opener.current instanceof HTMLElement && opener.current.focus()}
          className={clsx(
            'fixed inset-x-3 top-[10dvh] z-40 mx-auto flex max-h-[82dvh] flex-col overflow-hidden',
            'rounded-xl border border-edge bg-surface shadow-2xl outline-none',
            wide ? 'max-w-2xl' : 'max-w-lg',
          )}
        >
          <Radix.Title className="sr-only">{title}</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** `footer` holds the buttons, and stays in view while the body scrolls. */
export function Dialog({ footer, children, ...modal }: ModalProps & { footer?: ReactNode }): ReactNode {
  return (
    <Modal {...modal}>
      <div aria-hidden className="pt-4 pr-14 pl-5 text-lg font-semibold wrap-anywhere">
        {modal.title}
      </div>
      <div className="space-y-3 overflow-y-auto px-5 pt-3 pb-5">{children}</div>
      {footer && <div className="flex flex-wrap justify-end gap-2 border-t bg-panel px-5 py-3">{footer}</div>}
      <Radix.Close asChild>
        <Button variant="quiet" size="icon" aria-label="Close" className="absolute top-3 right-3">
          <X />
        </Button>
      </Radix.Close>
    </Modal>
  );
}
