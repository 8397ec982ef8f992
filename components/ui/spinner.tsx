import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';

/** Always with words that say what is being waited for. */
export function Spinner({ children }: { children: ReactNode }): ReactNode {
  return (
    <span role="status" className="inline-flex items-center gap-2 text-muted">
      <LoaderCircle className="size-3.5 shrink-0 motion-safe:animate-spin" />
      {children}
    </span>
  );
}
