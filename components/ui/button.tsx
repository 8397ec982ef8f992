import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

const VARIANTS = {
  plain: 'border-edge bg-surface text-ink hover:bg-hover',
  primary: 'border-transparent bg-ink text-surface hover:opacity-90',
  danger: 'border-transparent bg-bad-solid text-white hover:brightness-95',
  quiet: 'border-transparent text-body hover:bg-soft',
};
const SIZES = {
  normal: 'h-8 gap-1.5 rounded-lg px-3',
  small: 'h-6 gap-1 rounded-md px-2 text-sm',
  icon: 'size-8 rounded-lg',
};

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

/** For a link that should look like a button. */
export function buttonClass({ variant = 'plain', size = 'normal' }: Look = {}): string {
  return clsx(
    'inline-flex shrink-0 items-center justify-center border font-medium whitespace-nowrap',
    'disabled:pointer-events-none disabled:opacity-50 [&>svg]:size-3.5 [&>svg]:shrink-0',
    VARIANTS[variant],
    SIZES[size],
  );
}

export function Button({ variant, size, className, ...props }: Look & ComponentProps<'button'>): ReactNode {
  return <button type="button" className={clsx(buttonClass({ variant, size }), className)} {...props} />;
}
