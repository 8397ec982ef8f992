import { memoized } from '@/lib/graph/context';
import { holderGroupOf, reportersOf } from '@/lib/graph/holder-groups';
import { isKubernetesGroup } from '@/lib/model/objects/kinds';
import { apiGroupOf } from '@/lib/model/objects/ref';
import { isInstalled } from './controller';
import { judgeGroup } from './judge';
import { isTool } from './managers';
import { goingBy } from './naming';
import { behindSubject } from './remains';
import { FIT, rightsOver, worksOn } from './rights';

/** Keyed by a custom kind: no role, finalizer or status shows that anything which is left works on it. */
export const isUnattended = memoized((context, groupKind): boolean => {
  const { graph } = context;
  // Any number of controllers implement Kubernetes' own custom kinds, such as Gateways.
  if (isKubernetesGroup(apiGroupOf(groupKind)) || !graph.isLive(groupKind)) return false;
  const records = graph.ofKind(groupKind);
  const places = new Set([undefined, ...records.map(({ namespace }) => namespace)]);
  const subjects = [...places]
    .flatMap((namespace) => rightsOver(context, { groupKind, namespace }))
    .flatMap(({ subject, fit }) => (fit > FIT.anything ? subject : []));
  const reporters = records.flatMap(reportersOf).filter((name) => !isTool(name));
  return (
    // One whose role is for a namespace may have no objects there yet.
    !graph.indexKeys('workloadAccounts').some((account) => worksOn(context, account, groupKind)) &&
    [...new Set(subjects)].every((subject) =>
      behindSubject(context, subject).every(({ state }) => state === 'gone'),
    ) &&
    [...new Set(reporters)].every((name) => !goingBy(context, name).some(isInstalled)) &&
    records.every((record) =>
      record.finalizers.every((finalizer) => {
        const { verdict, basis } = judgeGroup(context, holderGroupOf(record, finalizer));
        return verdict === 'dead' || basis === 'built-in';
      }),
    )
  );
});
