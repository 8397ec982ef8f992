import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { clusterEndpoint, type ClusterItem } from '@/lib/model/api/clusters';
import { urlOf } from '@/lib/model/api/endpoint';
import { streamEndpoint } from '@/lib/model/api/stream';
import type { GraphQuery } from '@/lib/model/diagnosis/neighbourhood';
import { call, INVALIDATIONS } from './api';
import { followStream } from './event-stream';
import { refresher } from './refresher';

/** A break in the stream, so that what is on the screen may be out of date. */
export interface Outage {
  since: string;
  /** What an ordinary request said, if it failed too. */
  error?: unknown;
}

/** The cluster's time between two reports of it. That of a dump stands still, and so does that of a cluster that cannot be reached. */
function clockFrom(first: ClusterItem): { set: (status: ClusterItem) => void; now: () => number } {
  let latest = { status: first, at: Date.now() };
  return {
    set: (status) => (latest = { status, at: Date.now() }),
    now: () =>
      Date.parse(latest.status.now) +
      (latest.status.mode === 'live' && latest.status.connection.state === 'connected'
        ? Date.now() - latest.at
        : 0),
  };
}

/** Follows a cluster's stream, and keeps every query on the page in step with it. */
export function useCluster(
  first: ClusterItem,
  { uid, view, expand }: Partial<GraphQuery>,
): { status: ClusterItem; outage: Outage | undefined; now: () => number } {
  const client = useQueryClient();
  const [status, setStatus] = useState(first);
  const [outage, setOutage] = useState<Outage>();
  const [clock] = useState(() => clockFrom(first));
  const { name } = first;

  // Answers that were given, or refused, before the cluster had been read are worth nothing now.
  const phase = `${status.connection.state} ${String(status.ready)}`;
  useEffect(() => INVALIDATIONS.forEach(refresher(client)), [client, phase]);

  useEffect(
    () =>
      followStream((lastEventId) => urlOf(streamEndpoint, { name }, { uid, view, expand, lastEventId }), {
        onInvalidation: refresher(client),
        onStatus: (latest) => {
          clock.set(latest);
          setStatus(latest);
          setOutage(undefined);
        },
        onBreak: () => {
          const since = new Date().toISOString();
          setOutage((known) => known ?? { since });
          // A stream cannot tell why it was refused, but a request can.
          const explain = (error?: unknown): void => setOutage((known) => known && { ...known, error });
          call(clusterEndpoint, { params: { name } }).then(() => explain(), explain);
        },
      }),
    [client, clock, name, uid, view, expand],
  );

  return { status, outage, now: clock.now };
}
