'use client';

import { type ReactNode, useSyncExternalStore } from 'react';
import { useWorkspace } from '@/components/data/workspace-context';
import { formatAge } from '@/lib/model/text/duration';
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

interface AgeProps {
  since: string;
  ageUnknown?: boolean;
  /** What to say in place of an age that is not known. */
  unknown?: string;
}

/** The time since a moment, by the cluster's clock and never the browser's. */
export function Age({ since, ageUnknown, unknown = 'age unknown' }: AgeProps): ReactNode {
  const { now } = useWorkspace();
  const read = (): string => formatAge(now() - Date.parse(since), ageUnknown, unknown);
  const age = useSyncExternalStore(everySecond, read, read);
  return (
    <time dateTime={since} title={formatMoment(since)} className="whitespace-nowrap">
      {age}
    </time>
  );
}
