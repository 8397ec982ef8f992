import { releaseFix } from '@/lib/rules/cause';
import { cut } from '@/lib/rules/cause';
import { type Context, isoTime } from '@/lib/graph/context';
import type { Diagnosed } from '@/lib/diagnosis/findings/findings';
import { explainReference, referenceFixes, resolveAll } from '@/lib/diagnosis/findings/invalid-references';
import { expectationOf, type LikelyOwner } from '@/lib/diagnosis/findings/likely-owners';
import { lossOf } from '@/lib/diagnosis/findings/losses';
import { pauseOf } from '@/lib/diagnosis/waits/finalizer-cause';
import { judgeUnlessStalled } from '@/lib/diagnosis/waits/stalled';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { finalizersOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, refOf } from '@/lib/model/objects/ref';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import { deletionOf } from './deletion';
import { managersOf } from './managed-by';
import { timelineOf } from './timeline';

const SHOWN_DEPENDENTS = 100;
const SHOWN_LIKELY_OWNERS = 5;

function ownersOf(context: Context, record: ObjectRecord): Detail['owners'] {
  const all = resolveAll(context, record);
  return all.map((resolved) => {
    const { reference, state, owner } = resolved;
    const isClusterScoped = context.graph.kindFor(reference)?.namespaced === false;
    return {
      ...reference,
      namespace: owner ? owner.namespace : isClusterScoped ? undefined : record.namespace,
      state,
      explanation: state === 'valid' ? undefined : explainReference(record, resolved, all),
      fixes: state === 'valid' ? [releaseFix(record, reference.uid)] : referenceFixes(record, resolved),
    };
  });
}

function likelyOwnersOf(context: Context, record: ObjectRecord): LikelyOwner[] {
  if (isTerminating(record)) return [];
  const suggest = (owner: ObjectRecord | undefined, reason: string): LikelyOwner[] =>
    owner && !isTerminating(owner) ? [{ owner: refOf(owner), ...say`${reason}` }] : [];
  const all = [
    ...(lossOf(context, record.uid)?.owners ?? []).flatMap(({ uid }) =>
      suggest(context.graph.object(uid), 'It was the owner until an update stripped the reference.'),
    ),
    ...resolveAll(context, record).flatMap(({ state, namesake }) =>
      state === 'replaced' ? suggest(namesake, 'It bears the name of the owner that is gone.') : [],
    ),
    ...(record.owners.some(({ controller }) => controller)
      ? []
      : (expectationOf(context, record)?.likely ?? [])),
  ];
  return all
    .filter(({ owner }, index) => all.findIndex((other) => other.owner.uid === owner.uid) === index)
    .filter(({ owner }) => !record.owners.some(({ uid }) => uid === owner.uid))
    .slice(0, SHOWN_LIKELY_OWNERS);
}

function notesOn(record: ObjectRecord, owners: Detail['owners'], dependents: ObjectRecord[]): Sentence[] {
  const pause = pauseOf(record);
  const external = record.annotations['crossplane.io/external-name'];
  const isBlocked = dependents.some((dependent) =>
    dependent.owners.some(
      ({ uid, blockOwnerDeletion, controller }) => uid === record.uid && blockOwnerDeletion && !controller,
    ),
  );
  const living = isTerminating(record) ? [] : owners.filter(({ state }) => state === 'valid');
  const hasOnlyPlainOwners = living.length > 0 && !owners.some(({ controller }) => controller);
  return [
    pause && say`It is paused by the annotation ${code(pause, record)}, which usually stops clean-up too.`,
    external && say`Outside the cluster it is known as ${code(external, record)}.`,
    living.length > 1 && say`It has ${living.length} owners, and lives until the last of them goes.`,
    hasOnlyPlainOwners &&
      say`No owner is its controller, so a default ${code('Owns()')} watch wakes nobody when it changes.`,
    isBlocked &&
      !isTerminating(record) &&
      say`Its blocking dependents hold it up only if it is deleted in the foreground.`,
  ].filter((note) => typeof note === 'object');
}

type Ownership = Pick<
  Detail,
  'object' | 'createdAt' | 'owners' | 'dependents' | 'dependentCount' | 'managedBy'
>;

export function ownershipOf(context: Context, record: ObjectRecord): Ownership {
  const dependents = context.graph.dependents(record.uid).sort(compareRefs);
  return {
    object: refOf(record),
    createdAt: isoTime(record.createdAt),
    owners: ownersOf(context, record),
    dependents: dependents.slice(0, SHOWN_DEPENDENTS).map(refOf),
    dependentCount: dependents.length,
    managedBy: managersOf(context.graph, record),
  };
}

export function detailOf(context: Context, record: ObjectRecord, findings: readonly Diagnosed[]): Detail {
  const ownership = ownershipOf(context, record);
  const deletion = deletionOf(context, record);
  const related = (deletion?.path.slice(1) ?? []).flatMap(({ uid }) => context.graph.object(uid) ?? []);
  return {
    ...ownership,
    labels: record.labels,
    finalizers: [...new Set(finalizersOf(record))].map((finalizer) =>
      judgeUnlessStalled(context, record, finalizer),
    ),
    deletion,
    findings: findings.map(({ finding: { id, type, severity }, causes }) => {
      const own = type === 'stuck-deletion' ? [] : causes.filter(({ object }) => object.uid === record.uid);
      const alike = (key: string): number => causes.filter((cause) => cause.key === key).length;
      return { id, type, severity, causes: cut(own).map((cause) => ({ ...cause, alike: alike(cause.key) })) };
    }),
    likelyOwners: likelyOwnersOf(context, record),
    notes: notesOn(record, ownership.owners, context.graph.dependents(record.uid)),
    timeline: timelineOf(context, record, related),
  };
}
