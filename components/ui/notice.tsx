import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { type Tone, TONES } from './badge';

interface NoticeProps {
  tone?: Tone;
  className?: string;
  children: ReactNode;
}

export function Notice({ tone = 'neutral', className, children }: NoticeProps): ReactNode {
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={clsx('rounded-lg px-3 py-2 wrap-anywhere', TONES[tone], className)}
    >
      {children}
    </div>
  );
}
