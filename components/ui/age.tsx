'use client';

import { type ReactNode, useSyncExternalStore } from 'react';
import { useWorkspace } from '@/components/data/workspace-context';
import { formatDuration } from '@/lib/model/text/duration';
import { formatMoment } from './time';

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

/** One timer for all ages, so that they tick together. */
function everySecond(listener: () => void): () => void {
  if (listeners.size === 0) timer = setInterval(() => listeners.forEach((each) => each()), 1000);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

/** The time since a moment, by the cluster's clock and never the browser's. */
export function Age({ since }: { since: string }): ReactNode {
  const { now } = useWorkspace();
  const read = (): string => formatDuration(now() - Date.parse(since));
  const age = useSyncExternalStore(everySecond, read, read);
  return (
    <time dateTime={since} title={formatMoment(since)} className="whitespace-nowrap">
      {age}
    </time>
  );
}
