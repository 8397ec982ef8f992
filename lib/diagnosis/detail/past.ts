import { type Context, isoTime } from '@/lib/graph/context';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { deletionBegan, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { refOf } from '@/lib/model/objects/ref';
import { say } from '@/lib/model/text/sentence';
import { ownershipOf } from './detail';

/** As much of a detail as the history can tell, with nothing to act on. */
export function detailOfPast(context: Context, record: ObjectRecord): Omit<Detail, 'finalizers'> {
  const ownership = ownershipOf(context, record);
  const absent = say`Its owner was not there then, or is not recorded.`;
  return {
    ...ownership,
    owners: ownership.owners.map((owner) => ({
      ...owner,
      explanation: owner.state === 'unknown' ? absent : undefined,
      fixes: [],
    })),
    labels: {},
    deletion: isTerminating(record)
      ? {
          state: 'deleting',
          since: isoTime(deletionBegan(record)),
          story: say`It was being deleted.`,
          path: [refOf(record)],
          causes: [],
          causeCount: 0,
          next: [],
          clearsByItself: [],
        }
      : null,
    findings: [],
    likelyOwners: [],
    notes: [],
    timeline: [],
  };
}
