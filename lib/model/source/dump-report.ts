import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { counted, listed } from '@/lib/model/text/sentence';

const omissionSchema = z.object({
  unit: z.enum(['file', 'object', 'document', 'line']),
  count: z.number(),
  why: reveals('nothing'),
  /** The first file that it concerns. */
  path: reveals('filtered').optional(),
});
export type Omission = z.infer<typeof omissionSchema>;

/** What a reader of an answer should know about the files that it rests on. */
export const dumpReportSchema = z.object({
  /** Nothing shows when it was saved: its clock is only the earliest that this can have been. */
  undated: z.boolean(),
  /** Whether it was declared to hold the whole cluster. Absent where the dump itself records what it holds. */
  whole: z.boolean().optional(),
  passedOver: z.array(omissionSchema),
});
export type DumpReport = z.infer<typeof dumpReportSchema>;

/** "3 files and 1 object". */
export function countOmissions(omissions: readonly Omission[]): string {
  const totals = [...Map.groupBy(omissions, ({ unit }) => unit)].map(([unit, alike]) =>
    counted(
      alike.reduce((sum, { count }) => sum + count, 0),
      unit,
    ),
  );
  return listed(totals, totals.length).summary;
}

/** "Passed over 3 files (the first a.log): logs." */
export function describeOmission({ unit, count, why, path }: Omission): string {
  const lead = count > 1 ? 'the first ' : '';
  const where = path === undefined ? '' : ` (${lead}${unit === 'file' ? '' : 'in '}${path})`;
  return `Passed over ${counted(count, unit)}${where}: ${why}.`;
}
