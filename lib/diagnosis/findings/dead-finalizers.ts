import { memoized } from '@/lib/graph/context';
import { judgeGroup } from '@/lib/controllers/judge';
import { exceptionsIn } from '@/lib/diagnosis/holders';
import { finalizerCause } from '@/lib/diagnosis/waits/finalizer-cause';
import { holderGroupFrom } from '@/lib/graph/holder-groups';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { isTerminating } from '@/lib/model/objects/record';
import { code, say } from '@/lib/model/text/sentence';
import { type Draft, draftsByKey } from './draft';

const atRiskIn = memoized((context, key): Cause[] => {
  const judgement = judgeGroup(context, holderGroupFrom(key));
  if (judgement.verdict !== 'dead') return [];
  const exceptions = exceptionsIn(context, key);
  return context.graph
    .indexed('holders', key)
    .filter((record) => !isTerminating(record) && !exceptions[record.uid])
    .map((record) => finalizerCause(context, record, judgement));
});

/** Objects that nobody has deleted yet, and that will hang when somebody does. */
export const deadFinalizers = memoized((context): Draft[] =>
  draftsByKey(
    context.graph.indexKeys('holders').flatMap((key) => atRiskIn(context, key)),
    ({ finalizer = '', object }) => ({
      type: 'dead-finalizer',
      severity: 'warning',
      brief: say`Would hang on the dead finalizer ${code(finalizer, object)}`,
    }),
  ),
);
