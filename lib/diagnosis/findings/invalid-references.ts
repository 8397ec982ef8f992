import { causeOf, deleteFix, releaseFix } from '@/lib/rules/cause';
import { type Context, hasSettled, hopelessAfter, memoized } from '@/lib/graph/context';
import { admissionOf } from '@/lib/rules/requests/admission';
import { isOverdue, isPausedFor, isQuiet, stalledCollector } from '@/lib/rules/collector/progress';
import { isNamespaceGone } from '@/lib/rules/requests/refusals';
import { countsAsAbsent, defeatsCollector, type Resolution, resolveReference } from '@/lib/graph/references';
import type { Fix } from '@/lib/model/actions/action';
import type { ReferenceState } from '@/lib/model/diagnosis/detail';
import type { Cause } from '@/lib/model/diagnosis/finding';
import { isTerminating, type ObjectRecord, type OwnerReference } from '@/lib/model/objects/record';
import { code, say, type Sentence } from '@/lib/model/text/sentence';

export type Resolved = Resolution & { reference: OwnerReference };

export function resolveAll({ graph }: Context, record: ObjectRecord): Resolved[] {
  return record.owners.map((reference) => ({ reference, ...resolveReference(graph, record, reference) }));
}

function faultOf(record: ObjectRecord, { reference, state, owner }: Resolved): Sentence {
  const named = code(`${reference.kind} ${reference.name}`, record);
  const faults: Record<ReferenceState, Sentence> = {
    valid: say`is owned by ${named}`,
    gone: say`names ${named} as its owner, which is gone`,
    replaced: say`names an earlier ${named} as its owner; the one that bears that name now has another UID`,
    'wrong-name': say`names ${named} as its owner, but that UID belongs to ${owner ?? ''}`,
    'wrong-namespace': say`names ${owner ?? named} as its owner, which is in another namespace`,
    'wrong-scope': say`is cluster-scoped, so it cannot have the namespaced ${named} as its owner`,
    unresolvable: say`names its owner as ${code(`${reference.apiVersion} ${reference.kind}`, record)}, which this cluster does not serve`,
    unknown: say`names ${named} as its owner, whose kind cannot be seen from here`,
  };
  return faults[state];
}

function fateOf(record: ObjectRecord, { state, owner }: Resolved, all: Resolved[]): string {
  if (state === 'unknown') return 'Whether that owner exists is not known.';
  if (isTerminating(record)) return 'It is already being deleted, and that cannot be undone.';
  if (state === 'unresolvable' && !owner) {
    return 'The garbage collector leaves it alone for now, and deletes it if that kind appears without its owner.';
  }
  if (defeatsCollector(state)) return 'The garbage collector will never delete it, so it outlives its owner.';
  if (all.some((other) => defeatsCollector(other.state))) {
    return 'The garbage collector does nothing about it while another of its references is invalid.';
  }
  return all.every((other) => countsAsAbsent(other.state))
    ? 'The garbage collector will delete it.'
    : 'The garbage collector will drop this reference, and keep the object for its other owner.';
}

/** What is wrong with a reference, and what the collector will do about it. */
export function explainReference(record: ObjectRecord, resolved: Resolved, all: Resolved[]): Sentence {
  return say`${record} ${faultOf(record, resolved)}. ${fateOf(record, resolved, all)}`;
}

export function referenceFixes(record: ObjectRecord, { reference, state, owner, namesake }: Resolved): Fix[] {
  if (isTerminating(record) || state === 'valid' || state === 'unknown') return [];
  const meant = owner ?? namesake;
  const isReachable =
    meant && !isTerminating(meant) && (meant.namespace ?? record.namespace) === record.namespace;
  const { controller, blockOwnerDeletion, uid: replaces } = reference;
  const repair = (ownerUid: string): Fix => ({
    label: 'Repair the reference',
    action: { type: 'adopt', uids: [record.uid], ownerUid, controller, blockOwnerDeletion, replaces },
  });
  return [...(isReachable ? [repair(meant.uid)] : []), releaseFix(record, reference.uid), deleteFix(record)];
}

function invalidReference(record: ObjectRecord, resolved: Resolved, all: Resolved[]): Cause {
  const fixes = referenceFixes(record, resolved);
  const advice = isTerminating(record)
    ? say`Save its manifest while it exists, then create it again with a correct reference or none.`
    : fixes[0]?.action.type === 'adopt'
      ? say`Repair the reference, so that it names its owner as this cluster serves it.`
      : say`Drop the reference or adopt it to keep the object, or delete it.`;
  return causeOf('invalid-reference', record, explainReference(record, resolved, all), {
    shared: `${resolved.state}:${resolved.reference.uid}`,
    permanent: true,
    advice,
    fixes,
  });
}

/** Reinstalling an application replaces its owners while their old dependents are still on their way out. */
function isLastingFault(
  context: Context,
  { deletedAt }: ObjectRecord,
  { state, namesake }: Resolved,
): boolean {
  if (state !== 'replaced' || !namesake) return state !== 'gone';
  return deletedAt === undefined
    ? hasSettled(context, namesake.uid)
    : context.passed(deletedAt + hopelessAfter(context));
}

/** An owner that has simply gone is no fault: the collector is on its way, until it is overdue. */
const referenceCauses = memoized((context, uid): Cause[] => {
  const record = context.graph.object(uid);
  if (!record || !context.graph.isLive(record.groupKind, record.namespace)) return [];
  const all = resolveAll(context, record);
  const defeating = all.filter(({ state }) => defeatsCollector(state));
  const absent = all.filter(({ state }) => countsAsAbsent(state));
  const faulty =
    defeating.length > 0 ? defeating : absent.filter((resolved) => isLastingFault(context, record, resolved));
  if (defeating.length + absent.length === 0 || !hasSettled(context, uid)) return [];
  const causes = faulty.slice(0, 1).map((resolved) => invalidReference(record, resolved, all));

  const [dangling] = absent;
  const isCollectors =
    !isTerminating(record) && defeating.length === 0 && all.every(({ state }) => state !== 'unknown');
  if (!dangling || !isCollectors || !absent.every(({ reference }) => isQuiet(context, reference.uid)))
    return causes;
  const { refusals, doubts } = admissionOf(
    context,
    record,
    absent.length < all.length ? 'UPDATE' : 'DELETE',
    record.createdAt,
  );
  const [refusal] = refusals;
  const invalid = invalidReference(record, dangling, all);
  if (refusal) {
    const summary = say`${record} ${faultOf(record, dangling)}, and cannot be collected. ${refusal}`;
    return [{ ...invalid, ...summary, advice: refusal.advice, fixes: refusal.fixes }];
  }
  if (isPausedFor(context, record)) return [invalid];
  if (!absent.every(({ reference }) => isOverdue(context, record, reference.uid))) return causes;
  if (doubts.length > 0 || isNamespaceGone(context, record.namespace)) return [invalid];
  return [...causes, stalledCollector(record, say`${record} ${faultOf(record, dangling)}`)];
});

/** Keyed `apiVersion kind` of the owner. */
const causesByOwnerKind = memoized((context, key): Cause[] => {
  const { graph } = context;
  const [apiVersion = '', kind = ''] = key.split(' ');
  const info = graph.kindFor({ apiVersion, kind });
  // Nothing can be said of references to a kind that is not seen, however many there are.
  const isSeen = info
    ? graph.coverages(info.groupKind).some(({ state }) => state === 'live')
    : graph.knowsGroupOf(apiVersion);
  return isSeen ? graph.indexed('unmatched', key).flatMap(({ uid }) => referenceCauses(context, uid)) : [];
});

/** Causes of the reasons `invalid-reference` and `collector-stalled`. */
export const allReferenceCauses = memoized((context): Cause[] =>
  context.graph.indexKeys('unmatched').flatMap((key) => causesByOwnerKind(context, key)),
);
