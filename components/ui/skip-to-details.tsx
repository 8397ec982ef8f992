import type { ReactNode } from 'react';

export const DETAILS_ID = 'details';

/** Shows only while it has the keyboard's focus, and is left out where there are no details. `className` places it. */
export function SkipToDetails({ className }: { className: string }): ReactNode {
  return (
    <button
      type="button"
      onClick={() => document.getElementById(DETAILS_ID)?.focus()}
      className={`z-20 rounded-lg bg-ink px-3 py-1.5 text-surface not-focus:sr-only max-lg:hidden [main:not(:has(#details))_&]:hidden ${className}`}
    >
      Skip to the details
    </button>
  );
}
