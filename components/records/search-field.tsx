'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { Input } from '@/components/ui/input';
import { useUrlFilter } from './use-url-filter';

const PAUSE_MS = 200;

/** Sets the `q` filter once the typing pauses. */
export function SearchField({ label }: { label: string }): ReactNode {
  const [{ q = '' }, change] = useUrlFilter();
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => change({ q: typed }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, change]);
  if (typed === q) setTyped(undefined);

  return (
    <Input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={200}
      value={typed ?? q}
      onChange={(event) => setTyped(event.target.value)}
      className="min-w-56 flex-1"
    />
  );
}
