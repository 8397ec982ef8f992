import { z } from 'zod';
import { reveals } from '@/lib/model/access/reveals';
import { refSchema } from '@/lib/model/objects/ref';

/** A Helm release, an Application or the like, as the marks on its members tell of it. */
export const managerSchema = z.object({
  /** `release/NAMESPACE/NAME` for Helm, and otherwise `Kind.group/NAMESPACE/NAME`. */
  id: reveals('filtered'),
  tool: reveals('nothing'),
  /** What the tool calls it: `release`, `Application`. */
  noun: reveals('filtered'),
  name: reveals('filtered'),
  namespace: reveals('filtered').optional(),
  /** Absent for a Helm release, and where it is not in sight, as in another cluster. */
  record: refSchema.optional(),
});
export type Manager = z.infer<typeof managerSchema>;

/** "Helm release". */
export function sortOf({ tool, noun }: Manager): string {
  return `${tool} ${noun}`;
}
