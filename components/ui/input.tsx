import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

/** Also for a `textarea` or a `select`. */
export const inputClass =
  'min-h-8 rounded-lg border border-edge bg-surface px-2.5 py-1 text-ink placeholder:text-muted';

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input autoComplete="off" spellCheck={false} className={clsx(inputClass, className)} {...props} />;
}
