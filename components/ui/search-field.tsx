'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { Input } from '@/components/ui/input';
import { useUrlFilter } from '@/components/data/use-url-filter';

const PAUSE_MS = 200;

interface Props {
  label: string;
  parameter?: string;
  className?: string;
}

/** Sets its parameter of the URL once the typing pauses. */
export function SearchField({ label, parameter = 'q', className = 'min-w-56 flex-1' }: Props): ReactNode {
  const [filter, change] = useUrlFilter();
  const q = filter[parameter] ?? '';
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => change({ [parameter]: typed }), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, parameter, change]);
  if (typed === q) setTyped(undefined);

  return (
    <Input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={200}
      value={typed ?? q}
      onChange={(event) => setTyped(event.target.value)}
      className={className}
    />
  );
}
