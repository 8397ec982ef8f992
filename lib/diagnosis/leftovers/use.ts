// Whether a leftover is still needed.
import { isAccount } from '@/lib/controllers/rights';
import { type Context, memoized } from '@/lib/graph/context';
import { subjectKey } from '@/lib/graph/controller-keys';
import { usersOf, usesOf } from '@/lib/graph/uses';
import { definedKindOf, factsOf } from '@/lib/model/objects/facts';
import {
  CLAIM,
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  CRD,
  ROLE,
  ROLE_BINDING,
  SERVICE,
  VOLUME,
} from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { listed, say, type Sentence } from '@/lib/model/text/sentence';

export interface Use {
  words: Sentence;
  /** False if what could use it is out of sight. */
  isCertain: boolean;
}

/** What needs it in ways that the `uses` relation leaves out. */
function relyingOn({ graph }: Context, record: ObjectRecord): ObjectRecord[] {
  const { groupKind, kind, namespace, name } = record;
  if (groupKind === CRD) return graph.ofKind(definedKindOf(record));
  if (groupKind === VOLUME) {
    const { claim: bound } = factsOf(record, 'volume') ?? {};
    const claim = bound && graph.named(CLAIM, bound.namespace, bound.name);
    return [
      ...(claim && factsOf(claim, 'claim')?.volumeName === name ? [claim] : []),
      ...graph.indexed('attachments', name),
    ];
  }
  if (groupKind === SERVICE) return usesOf(graph, record, undefined).found.map((usage) => usage.record);
  if (groupKind === ROLE || groupKind === CLUSTER_ROLE) {
    const scopes = namespace === undefined ? ['', ...graph.occupiedNamespaces()] : [namespace];
    return scopes.flatMap((scope) => graph.indexed('bindingRoles', `${scope} ${kind} ${name}`));
  }
  const subjects = factsOf(record, 'binding')?.subjects.map(subjectKey) ?? [];
  return subjects.filter(isAccount).flatMap((account) => graph.indexed('workloadAccounts', account));
}

function seesWhatRelies({ graph }: Context, record: ObjectRecord): boolean {
  if (record.groupKind === CRD) return graph.isLive(definedKindOf(record));
  const volume = factsOf(record, 'volume');
  if (volume) return volume.phase !== 'Bound' || graph.isLive(CLAIM, volume.claim?.namespace);
  if (record.groupKind === ROLE) return graph.isLive(ROLE_BINDING, record.namespace);
  return (
    record.groupKind !== CLUSTER_ROLE || (graph.isLive(ROLE_BINDING) && graph.isLive(CLUSTER_ROLE_BINDING))
  );
}

/** Keyed by a UID. Nothing if it is known to be unused. */
export const useOf = memoized((context, uid): Use | undefined => {
  const record = context.graph.object(uid);
  if (!record) return undefined;
  const { found, isComplete } =
    // A volume names its claim, which spares a search through all claims for each one.
    record.groupKind === VOLUME ? { found: [], isComplete: true } : usersOf(context, record);
  const users = [...new Set([...found.map((usage) => usage.record), ...relyingOn(context, record)])].sort(
    compareRefs,
  );
  if (users.length > 0) return { words: say`It is still in use by ${listed(users)}.`, isCertain: true };
  if (factsOf(record, 'workload')?.readyReplicas)
    return { words: say`It is still running, so it may be in use.`, isCertain: true };
  return isComplete && seesWhatRelies(context, record)
    ? undefined
    : { words: say`Whether anything uses it cannot be seen.`, isCertain: false };
});
