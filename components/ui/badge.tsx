import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

export const TONES = {
  neutral: 'bg-soft text-body',
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
};
export type Tone = keyof typeof TONES;

export function Badge({
  tone = 'neutral',
  className,
  ...props
}: { tone?: Tone } & ComponentProps<'span'>): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex h-[18px] shrink-0 items-center gap-1 rounded-md px-1.5 text-xs font-semibold whitespace-nowrap',
        '[&>svg]:size-3 [&>svg]:stroke-3',
        TONES[tone],
        className,
      )}
      {...props}
    />
  );
}
