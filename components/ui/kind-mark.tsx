import { clsx } from 'clsx';
import type { ReactNode } from 'react';

/** Where the rule below would give two kinds the same letters, or letters that nobody uses. */
const USUAL = new Map([
  ['Service', 'SVC'],
  ['Namespace', 'NS'],
  ['Database', 'DB'],
  ['StatefulSet', 'STS'],
]);

/** "PVC" for PersistentVolumeClaim, "SE" for Secret. */
function initialsOf(kind: string): string {
  const starts = kind.match(/[A-Z](?=[a-z])|^./g) ?? [];
  return (starts.length > 1 ? starts.slice(0, 3).join('') : kind.slice(0, 2)).toUpperCase();
}

/** A decoration beside a kind's name. The initials are drawn by CSS, so they are no part of the text. */
export function KindMark({
  kind,
  small,
  children,
}: {
  kind: string;
  small?: boolean;
  children?: ReactNode;
}): ReactNode {
  return (
    <span
      aria-hidden
      data-initials={children ? '' : (USUAL.get(kind) ?? initialsOf(kind))}
      className={clsx(
        'grid shrink-0 place-items-center bg-soft font-semibold text-body not-has-[svg]:before:content-[attr(data-initials)]',
        small ? 'h-6 w-8 rounded-md text-[10px]' : 'size-[34px] rounded-lg text-xs',
      )}
    >
      {children}
    </span>
  );
}
