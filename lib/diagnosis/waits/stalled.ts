import type { Context } from '@/lib/graph/context';
import { judge } from '@/lib/controllers/judge';

import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { say } from '@/lib/model/text/sentence';
import type { Judgement } from '@/lib/model/controllers/verdict';

import { waitsOf } from './waits';

/** As `judge`, except that Kubernetes' own controller is not `alive` for an object that it has left waiting. */
export function judgeUnlessStalled(context: Context, record: ObjectRecord, finalizer: string): Judgement {
  const judgement = judge(context, record, finalizer);
  if (judgement.basis !== 'built-in' || !isTerminating(record)) return judgement;
  const causes = waitsOf(context, record.uid)
    .filter((wait) => wait.finalizer === finalizer)
    .flatMap((wait) =>
      wait.on === 'object' && !isTerminating(wait.object) ? waitsOf(context, wait.object.uid) : [wait],
    )
    .flatMap((wait) => (wait.on === 'cause' ? [wait.cause] : []));
  const stall = causes.find(({ reason }) => reason === 'collector-stalled');
  if (stall) return { ...judgement, verdict: 'unknown', evidence: [say`${stall}`] };
  return causes.find((cause) => cause.judgement)?.judgement ?? judgement;
}
