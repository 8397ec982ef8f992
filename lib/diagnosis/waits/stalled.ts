import type { Context } from '@/lib/diagnosis/context';
import { judge } from '@/lib/diagnosis/verdicts/judge';
import type { Cause } from '@/lib/model/finding';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import { say } from '@/lib/model/sentence';
import type { Judgement } from '@/lib/model/verdict';
import type { Wait } from './wait';
import { waitsOf } from './waits';

function stallIn(waits: readonly Wait[]): Cause | undefined {
  return waits
    .flatMap((wait) => (wait.on === 'cause' ? [wait.cause] : []))
    .find(({ reason }) => reason === 'collector-stalled');
}

/** As `judge`, except that the garbage collector is not `alive` for an object that it has left waiting. */
export function judgeUnlessStalled(context: Context, record: ObjectRecord, finalizer: string): Judgement {
  const judgement = judge(context, record, finalizer);
  if (judgement.basis !== 'built-in' || !isTerminating(record)) return judgement;
  const waits = waitsOf(context, record.uid)
    .filter((wait) => wait.finalizer === finalizer)
    .flatMap((wait) =>
      wait.on === 'object' && !isTerminating(wait.object) ? waitsOf(context, wait.object.uid) : [wait],
    );
  const stall = stallIn(waits);
  return stall ? { ...judgement, verdict: 'unknown', evidence: [say`${stall}`] } : judgement;
}
