import { isLoopback } from '@/lib/kube/connect/addresses';
import type { FleetItem } from '@/lib/model/api/fleet';
import type { FleetReport } from '@/lib/storage/fleet-store';

/** A server reports at least this often. */
export const REPORT_MS = 15_000;
const SILENT_AFTER_MS = 4 * REPORT_MS;

interface Reporter {
  name: string;
  url: string;
  uid?: string;
}

/** Servers without `--public-url` all have the same address, and one that has not reached its cluster has no UID. */
function isSame(a: Reporter, b: Reporter): boolean {
  return a.name === b.name && a.url === b.url && (a.uid ?? b.uid) === (b.uid ?? a.uid);
}

/** It has moved to another address, was renamed, or its cluster was built anew. */
function isSuccessor(a: Reporter, b: Reporter): boolean {
  return (
    (a.uid !== undefined && a.uid === b.uid) ||
    (a.name === b.name && a.url === b.url && !isLoopbackUrl(a.url))
  );
}

function isLoopbackUrl(url: string): boolean {
  return isLoopback(new URL(url).hostname);
}

/** One row for each other server's cluster. `reports` come newest first. One that fell silent stays until it has a successor. */
export function othersAmong(
  reports: readonly FleetReport[],
  own: readonly Reporter[],
  now: number,
): FleetItem[] {
  const listed = [...own];
  return reports.flatMap(({ uid, item }): FleetItem[] => {
    const reporter = { ...item, uid };
    const isSilent = now - Date.parse(item.seenAt) > SILENT_AFTER_MS;
    if (listed.some((other) => isSame(other, reporter) || (isSilent && isSuccessor(other, reporter))))
      return [];
    listed.push(reporter);
    return [isSilent ? { ...item, silent: true } : item];
  });
}
