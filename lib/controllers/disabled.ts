import type { Context } from '@/lib/graph/context';
import { podFactsOf } from '@/lib/graph/pods';
import type { HolderGroup } from '@/lib/graph/index-keys';
import { factsOf } from '@/lib/model/facts';
import { LEASE, POD, SERVICE_ACCOUNT } from '@/lib/model/kinds';
import { isTerminating } from '@/lib/model/record';
import { say, type Sentence } from '@/lib/model/sentence';
import type { Presence } from './presence';
import { rightsOver, subjectKey } from './rbac';

function whyDisabled(
  context: Context,
  before: Context,
  group: HolderGroup,
  { object }: Presence,
): Sentence | undefined {
  const workload = context.graph.object(object.uid);
  if (workload?.groupKind === POD && isTerminating(workload)) return say`${workload} is deleted.`;
  const name = (factsOf(workload, 'workload') ?? podFactsOf(context, object.uid))?.serviceAccount;
  if (!workload || name === undefined) return undefined;
  const { namespace } = workload;
  const account = before.graph.named(SERVICE_ACCOUNT, namespace, name);
  if (account && !context.graph.object(account.uid))
    return say`${workload} loses ${account}, and its token with it.`;
  const key = subjectKey({ kind: 'ServiceAccount', namespace, name });
  const loses = (needed: HolderGroup): boolean => {
    const has = (then: Context): boolean =>
      rightsOver(then, needed).some(({ subject }) => subjectKey(subject) === key);
    return has(before) && !has(context);
  };
  if (loses(group)) return say`${workload} loses the right to update these objects.`;
  return loses({ ...group, groupKind: LEASE, namespace })
    ? say`${workload} loses the right to hold a Lease.`
    : undefined;
}

/** In a forecast, a controller that still runs is down if the action takes away what it needs to act. */
export function unlessDisabled<Clue extends Presence>(
  context: Context,
  group: HolderGroup,
  clue: Clue,
): Clue {
  const why = context.before && clue.state === 'running' && whyDisabled(context, context.before, group, clue);
  return why ? { ...clue, state: 'down', stoppedAt: context.graph.now(), evidence: [why] } : clue;
}
