import { createHash } from 'node:crypto';
import { cut, ranked } from '@/lib/rules/cause';
import { type Context, isoTime, memoized } from '@/lib/graph/context';
import { byIdentity } from '@/lib/model/by-identity';
import { type Cause, type Finding, findingTypeSchema, severitySchema } from '@/lib/model/diagnosis/finding';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { compareText, groupKindOf, type Ref } from '@/lib/model/objects/ref';
import { counted, say } from '@/lib/model/text/sentence';
import { leftovers } from '@/lib/diagnosis/leftovers/leftovers';
import { deadDependencies } from './dead-dependencies';
import { deadFinalizers } from './dead-finalizers';
import { type Draft, draftsByKey, titleOf } from './draft';
import { fightOver } from './fights';
import { withoutIgnored, withoutIgnoredIds } from './ignore';
import { allReferenceCauses } from './invalid-references';
import { collectedAgain } from './loops';
import { lossCause, lossOf } from './losses';
import { orphans } from './orphans';
import { strandedObjects } from './stranded';
import { stuckDeletions } from './stuck';

const SHOWN_OBJECTS = 100;

/** A finding, with the lists that it shows only the start of. */
export interface Diagnosed {
  finding: Finding;
  affected: readonly Ref[];
  causes: readonly Cause[];
}

const REFERENCE_BRIEFS: Partial<Record<string, string>> = {
  unresolvable: 'Names its owner by a kind or version that is not served',
  'wrong-scope': 'Cluster-scoped, with a namespaced owner',
  'wrong-namespace': 'Names an owner in another namespace',
  'wrong-name': "Has its owner's UID under the wrong name",
  replaced: 'Has the old UID of an owner that was recreated',
};

const invalidOwners = memoized((context): Draft[] =>
  draftsByKey(
    allReferenceCauses(context).filter(({ reason }) => reason === 'invalid-reference'),
    ({ key }) => ({
      type: 'invalid-owner',
      severity: 'warning',
      brief: say`${REFERENCE_BRIEFS[key.split(':')[1] ?? ''] ?? 'Its owner is gone, and it cannot be collected'}`,
    }),
  ),
);

const contests = memoized((context): Draft[] => {
  const records = context.graph.contested().flatMap((uid) => context.graph.object(uid) ?? []);
  const losses = records.flatMap((record) => {
    const loss = lossOf(context, record.uid);
    return loss ? [lossCause(context, record, loss)] : [];
  });
  return [
    ...draftsByKey(losses, () => ({
      type: 'ownership-lost',
      severity: 'warning',
      brief: say`An update stripped owners or finalizers`,
    })),
    ...draftsByKey(
      records.flatMap(({ uid }) => fightOver(context, uid) ?? []),
      () => ({
        type: 'controller-fight',
        severity: 'warning',
        brief: say`Controllers keep undoing each other`,
      }),
    ),
  ];
});

/** However many objects a stalled collector leaves behind, terminating or not, that is one trouble. */
const deletions = memoized((context): Draft[] => {
  const { stalled = [], stuck = [] } = Object.groupBy(stuckDeletions(context), ({ type }) =>
    type === 'collector-stalled' ? 'stalled' : 'stuck',
  );
  const uncollected = ranked(
    allReferenceCauses(context).filter(({ reason }) => reason === 'collector-stalled'),
  );
  const affected = [
    ...stalled.flatMap((draft) => draft.affected),
    ...uncollected.map(({ object }) => object),
  ];
  if (affected.length === 0) return stuck;
  const collector: Draft = {
    type: 'collector-stalled',
    severity: affected.length > 1 ? 'critical' : 'warning',
    affected,
    causes: ranked([...stalled.flatMap((draft) => draft.causes), ...uncollected]),
    title: say`Garbage collector`,
    summary: say`The garbage collector has left ${counted(affected.length, 'object')} untouched that it should have dealt with. It is stalled or far behind.`,
    brief: say`Stalled or far behind`,
    since: stalled[0]?.since,
    ageUnknown: stalled[0]?.ageUnknown,
  };
  return [collector, ...stuck];
});

/** A finding keeps its identity with its draft, and so does all that is worked out from it. */
export const finish = byIdentity((draft: Draft): Diagnosed[] => {
  const { type, severity, affected, causes, brief, since, ageUnknown } = draft;
  const [first] = causes;
  if (!first) return [];
  const { summary, parts } = draft.summary ?? first;
  const key = causes.reduce((least, cause) => (cause.key < least ? cause.key : least), first.key);
  const finding: Finding = {
    id: createHash('sha256').update(`${type} ${key}`).digest('hex').slice(0, 16),
    type,
    severity,
    summary,
    parts,
    title: draft.title ?? titleOf(affected),
    brief,
    since: since === undefined ? undefined : isoTime(since),
    ageUnknown,
    objects: affected.slice(0, SHOWN_OBJECTS),
    objectCount: affected.length,
    namespaceCount: new Set(affected.flatMap(({ namespace }) => namespace ?? [])).size,
    causes: cut(causes),
    causeCount: causes.length,
  };
  return [{ finding, affected, causes }];
});

const [SEVERITIES, TYPES] = [severitySchema.options, findingTypeSchema.options];

function isHopeless({ causes }: Finding): boolean {
  return causes.some((cause) => cause.permanent);
}

export function worstFirst({ finding: a }: Diagnosed, { finding: b }: Diagnosed): number {
  if (a.severity !== b.severity) return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
  if (a.type !== b.type) return TYPES.indexOf(a.type) - TYPES.indexOf(b.type);
  return (
    b.objectCount - a.objectCount ||
    Number(isHopeless(b)) - Number(isHopeless(a)) ||
    compareText(a.since ?? '', b.since ?? '') ||
    compareText(a.id, b.id) ||
    compareText(a.objects[0]?.uid ?? '', b.objects[0]?.uid ?? '')
  );
}

/** Under `-n` every Namespace is still listed, but the trouble of one whose contents are not watched was not asked for. */
function isOutOfScope({ graph }: Context, object: Ref): boolean {
  return (
    groupKindOf(object) === NAMESPACE &&
    !graph.kinds().some(({ groupKind, namespaced }) => namespaced && graph.coverage(groupKind, object.name))
  );
}

const DETECTORS = [
  deletions,
  deadFinalizers,
  invalidOwners,
  strandedObjects,
  contests,
  collectedAgain,
  deadDependencies,
  orphans,
  leftovers,
].map((detect) =>
  memoized((context) =>
    detect(context)
      .filter(({ affected }) => !affected.every((object) => isOutOfScope(context, object)))
      .flatMap((draft) => withoutIgnored(context, draft))
      .flatMap(finish)
      .sort(worstFirst),
  ),
);

export function allFindings(context: Context): Diagnosed[] {
  return withoutIgnoredIds(context, DETECTORS.flatMap((detect) => detect(context)).sort(worstFirst));
}
