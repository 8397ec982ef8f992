// A workload takes whatever it selects that has no controller: `ClaimObject` in pkg/controller/controller_ref_manager.go.
import { lookup } from '@/lib/graph/context';
import { factsOf } from '@/lib/model/objects/facts';
import * as kinds from '@/lib/model/objects/kinds';
import { controllerUidOf, isTerminating, type ObjectRecord, referenceTo } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { selects } from '@/lib/model/objects/selector';
import type { Reconciler } from '@/lib/rules/rule';

/** The kinds that adopt each kind. */
const ADOPTERS = new Map<string, readonly string[]>([
  [
    kinds.POD,
    [kinds.REPLICA_SET, kinds.REPLICATION_CONTROLLER, kinds.STATEFUL_SET, kinds.DAEMON_SET, kinds.JOB],
  ],
  [kinds.REPLICA_SET, [kinds.DEPLOYMENT]],
  [kinds.CONTROLLER_REVISION, [kinds.STATEFUL_SET, kinds.DAEMON_SET]],
]);

export function ordinalIn(statefulSet: ObjectRecord, { name }: ObjectRecord): number | undefined {
  const [, stem, ordinal] = /^(.*)-(\d+)$/.exec(name) ?? [];
  return stem === statefulSet.name ? Number(ordinal) : undefined;
}

/** Whether a workload's selector fits the object. Nothing where labels have no say. */
export function claims(owner: ObjectRecord, child: ObjectRecord): boolean | undefined {
  const selector = factsOf(owner, 'workload')?.selector;
  if (!selector || !ADOPTERS.has(child.groupKind)) return undefined;
  const needsOrdinal = owner.groupKind === kinds.STATEFUL_SET && child.groupKind === kinds.POD;
  return (!needsOrdinal || ordinalIn(owner, child) !== undefined) && selects(selector, child.labels);
}

/** Keyed `kind namespace`. A Job that has finished looks for no Pods. */
const adoptersOf = lookup(({ graph }, key): ObjectRecord[] => {
  const [groupKind = '', namespace] = key.split(' ');
  return (ADOPTERS.get(groupKind) ?? [])
    .flatMap((adopter) => graph.ofKind(adopter, namespace))
    .filter((workload) => !factsOf(workload, 'workload')?.outcome)
    .sort(compareRefs);
});

export const adoption: Reconciler = {
  watch: (_, { before, after }) =>
    after && after.owners !== before.owners && ADOPTERS.has(after.groupKind) ? [after] : [],

  reconcile(client, child) {
    const { context } = client;
    if (isTerminating(child) || controllerUidOf(child) !== undefined) return;
    const rivals = adoptersOf(context, `${child.groupKind} ${child.namespace ?? ''}`)
      .filter((workload) => claims(workload, child))
      .flatMap(({ uid }) => context.graph.object(uid) ?? [])
      .filter((workload) => !isTerminating(workload));
    const owner = rivals.length > 1 ? (rivals.find(() => client.maybe()) ?? rivals.at(-1)) : rivals[0];
    if (!owner) return;
    // A StatefulSet does not watch its revisions, so it takes one only when something else wakes it.
    const isUnwatched =
      owner.groupKind === kinds.STATEFUL_SET && child.groupKind === kinds.CONTROLLER_REVISION;
    if (isUnwatched && !client.maybe()) return;
    const others = child.owners.filter(({ uid }) => uid !== owner.uid);
    client.setOwners(child, [...others, referenceTo(owner, { controller: true, blockOwnerDeletion: true })]);
  },
};
