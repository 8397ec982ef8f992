import type { ReactNode } from 'react';
import { SIGN_IN_PATH } from '@/lib/model/api/session';
import { buttonClass } from './button';

export function SignInLink(): ReactNode {
  const next = new URLSearchParams({ next: location.pathname + location.search });
  return (
    <a href={`${SIGN_IN_PATH}?${next.toString()}`} className={buttonClass({ size: 'small' })}>
      Sign in again
    </a>
  );
}
