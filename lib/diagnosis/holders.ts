import { judgeGroup, singledOut } from '@/lib/controllers/judge';
import { type Context, memoized } from '@/lib/graph/context';
import { holderGroupFrom } from '@/lib/graph/holder-groups';
import { JOB_TRACKING, NAMESPACE_CONTENTS } from '@/lib/model/objects/finalizers';
import { isTerminating } from '@/lib/model/objects/record';
import type { Verdict } from '@/lib/model/controllers/verdict';
import { judgeUnlessStalled } from './waits/stalled';

/** By UID: the holders in a group whose own verdict is not the group's. Keyed by the group's key. */
export const exceptionsIn = memoized((context: Context, key): Record<string, Verdict> => {
  const group = holderGroupFrom(key);
  const { verdict, basis } = judgeGroup(context, group);
  const names = basis === 'built-in' ? [] : singledOut(context, group);
  if (basis !== 'built-in' && names.length === 0) return {};
  const dependsOnObject = [JOB_TRACKING, NAMESPACE_CONTENTS].includes(group.finalizer);
  const verdicts = context.graph
    .indexed('holders', key)
    .filter((record) =>
      basis === 'built-in' ? dependsOnObject || isTerminating(record) : names.includes(record.name),
    )
    .map((record) => [record.uid, judgeUnlessStalled(context, record, group.finalizer).verdict] as const);
  return Object.fromEntries(verdicts.filter(([, own]) => own !== verdict));
});
