import type { DumpReport } from '@/lib/model/source/dump-report';
import type { Dump } from './dump';

export function dumpReportOf({
  isUndated = false,
  isWhole = false,
  ifWhole,
  passedOver = [],
}: Dump): DumpReport {
  return { undated: isUndated, whole: ifWhole && isWhole, passedOver };
}
