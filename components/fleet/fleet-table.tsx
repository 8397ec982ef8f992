'use client';

import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/api';
import { Notice } from '@/components/ui/notice';
import { Pending } from '@/components/ui/pending';
import { fleetEndpoint, type FleetItem } from '@/lib/model/api/fleet';
import { counted } from '@/lib/model/text/sentence';
import { FleetRow, isOutOfSight } from './fleet-row';

const REFRESH_MS = 5000;

/** What cannot be seen comes first, since anything may be wrong there. */
function mostPressingFirst(a: FleetItem, b: FleetItem): number {
  return (
    Number(isOutOfSight(b)) - Number(isOutOfSight(a)) ||
    Math.sign(b.counts.critical) - Math.sign(a.counts.critical) ||
    Math.sign(b.counts.warning) - Math.sign(a.counts.warning)
  );
}

function summaryOf(items: FleetItem[]): string {
  const unseen = items.filter(isOutOfSight).length;
  const fresh = items.reduce((sum, { ready, newCount }) => sum + (ready ? newCount : 0), 0);
  return [
    counted(items.length, 'cluster'),
    ...(unseen > 0 ? [`${unseen} out of sight`] : []),
    counted(fresh, 'new finding'),
  ].join(' · ');
}

export function FleetTable(): ReactNode {
  const fleet = useEndpoint(fleetEndpoint, {}, { refetchInterval: REFRESH_MS, refetchOnWindowFocus: true });
  if (!fleet.data) return <Pending query={fleet} what="the fleet" />;
  const { items, gap } = fleet.data;
  return (
    <div className="space-y-3">
      {fleet.error && <Notice tone="bad">This table is out of date. {fleet.error.message}</Notice>}
      {gap && <Notice tone="warn">{gap}</Notice>}
      <p className="text-body">{summaryOf(items)}</p>
      {items.length > 0 && (
        <div
          tabIndex={0}
          role="region"
          aria-label="Fleet"
          className="overflow-x-auto rounded-xl border bg-surface"
        >
          <table
            aria-label="Clusters"
            className="w-full min-w-3xl text-left [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-2.5"
          >
            <thead className="text-sm text-muted *:*:font-medium">
              <tr>
                <th className="w-[19%]">Cluster</th>
                <th className="w-[18%]">Connection</th>
                <th className="w-[25%]">Findings</th>
                <th>New</th>
                <th className="w-[32%]">Worst</th>
              </tr>
            </thead>
            <tbody>
              {items.toSorted(mostPressingFirst).map((item, index) => (
                <FleetRow
                  key={`${item.name} ${item.url ?? ''} ${index}`}
                  item={item}
                  now={Math.max(fleet.dataUpdatedAt, fleet.errorUpdatedAt)}
                />
              ))}
            </tbody>
          </table>
        </div>
      )}
      <p className="text-sm text-muted">
        A cluster is listed while this server watches it: name each with <code>--context</code>. Admins also
        see those of every Ownerscope on the same PostgreSQL.
      </p>
    </div>
  );
}
