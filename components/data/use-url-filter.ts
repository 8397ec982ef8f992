'use client';

import { useSearchParams } from 'next/navigation';
import { useMemo } from 'react';

export type Filter = Partial<Record<string, string>>;

function change(changes: Filter): void {
  const params = new URLSearchParams(location.search);
  for (const [key, value] of Object.entries(changes)) {
    if (value) params.set(key, value);
    else params.delete(key);
  }
  history.replaceState(null, '', `?${params.toString()}`);
}

/** A list's filters live in the URL, so that a filtered list can be linked to. An empty value clears one. */
export function useUrlFilter(): [Filter, typeof change] {
  const params = useSearchParams();
  return useMemo(() => [Object.fromEntries(params), change], [params]);
}
