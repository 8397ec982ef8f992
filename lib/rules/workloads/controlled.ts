import type { Context } from '@/lib/graph/context';
import { podFactsOf } from '@/lib/graph/pods';
import { controllerOf } from '@/lib/graph/references';
import { factsOf, hasEnded } from '@/lib/model/objects/facts';
import { NAMESPACE, POD, SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import { controllerUidOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import type { Client } from '@/lib/rules/rule';

export function childrenOf({ graph }: Context, owner: ObjectRecord, groupKind: string): ObjectRecord[] {
  return graph
    .dependents(owner.uid)
    .filter((child) => child.groupKind === groupKind && controllerUidOf(child) === owner.uid);
}

/** Sorted, and without those that are terminating. */
export function controlledBy(context: Context, owner: ObjectRecord, groupKind: string): ObjectRecord[] {
  return childrenOf(context, owner, groupKind)
    .filter((child) => !isTerminating(child))
    .sort(compareRefs);
}

/** `FilterActivePods` in pkg/controller. */
export function activePodsOf(context: Context, owner: ObjectRecord): ObjectRecord[] {
  return controlledBy(context, owner, POD).filter(({ uid }) => {
    const facts = podFactsOf(context, uid);
    return !facts || !hasEnded(facts);
  });
}

/** Those that it did not control before the action. */
export function newcomersOf(
  { context, before }: Client,
  owner: ObjectRecord,
  groupKind: string,
): ObjectRecord[] {
  return controlledBy(context, owner, groupKind).filter(({ uid }) => {
    const earlier = before.graph.object(uid);
    return earlier && controllerUidOf(earlier) !== owner.uid;
  });
}

/** The workloads above an object, the nearest first. */
export function workloadsAbove({ graph }: Context, record: ObjectRecord): ObjectRecord[] {
  const lineage = new Set([record]);
  for (const child of lineage) {
    const owner = controllerOf(graph, child);
    if (owner && factsOf(owner, 'workload')) lineage.add(owner);
  }
  return [...lineage].slice(1);
}

/** Whether a workload stays that will make another such Pod, and the API server would admit it. */
export function isReplaced(context: Context, pod: ObjectRecord): boolean {
  const before = context.before ?? context;
  const isLost = (record: ObjectRecord | undefined): boolean => {
    const current = record && context.graph.object(record.uid);
    return record !== undefined && (!current || isTerminating(current));
  };
  const maker = workloadsAbove(before, pod).find((workload) => !isLost(workload));
  const account = factsOf(maker, 'workload')?.serviceAccount;
  if (account === undefined || isLost(before.graph.named(NAMESPACE, undefined, pod.namespace ?? '')))
    return false;
  // Kubernetes makes the default account again.
  return account === 'default' || !isLost(before.graph.named(SERVICE_ACCOUNT, pod.namespace, account));
}
