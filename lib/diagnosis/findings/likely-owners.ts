import type { Context } from '@/lib/graph/context';
import { podFactsOf } from '@/lib/graph/pods';
import { maySelect } from '@/lib/graph/selectors';
import type { Detail } from '@/lib/model/diagnosis/detail';
import { factsOf } from '@/lib/model/objects/facts';
import { CLAIM, POD, STATEFUL_SET } from '@/lib/model/objects/kinds';
import { markValue, type OwnerMark, ownerMarkOf } from '@/lib/model/relations/owner-marks';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type GroupKind, refOf } from '@/lib/model/objects/ref';
import { selects } from '@/lib/model/objects/selector';
import { code, say, type Sentence } from '@/lib/model/text/sentence';

export type LikelyOwner = Detail['likelyOwners'][number];

/** The positive sign that an object should have an owner. */
export interface Expectation {
  ownerKinds: GroupKind[];
  ownerName?: string;
  sign: Sentence;
  /** Best first. */
  likely: LikelyOwner[];
}

function scopeOf({ graph }: Context, groupKind: GroupKind, record: ObjectRecord): string | undefined {
  return graph.kind(groupKind)?.namespaced === false ? undefined : record.namespace;
}

/** What an object itself says of its owner. */
interface Pointers {
  ownerUid?: string;
  ownerName?: string;
}

function rate(
  record: ObjectRecord,
  { ownerUid, ownerName }: Pointers,
  candidate: ObjectRecord,
): [number, string] | undefined {
  if (isTerminating(candidate)) return undefined;
  if (ownerUid !== undefined)
    return ownerUid === candidate.uid ? [3, 'Its UID is in the labels.'] : undefined;
  const selector = factsOf(candidate, 'workload')?.selector;
  const isNamed = candidate.name === ownerName;
  if (selector && !selects(selector, record.labels)) return undefined;
  if (selector)
    return isNamed
      ? [3, 'Its name fits and its selector matches.']
      : [1, 'Its selector matches, but its name does not fit.'];
  if (isNamed) return [2, 'It has the name that the object points to.'];
  return record.name.startsWith(`${candidate.name}-`)
    ? [1, "The object's name begins with its name."]
    : undefined;
}

/** All that `rate` can find likely, and few others. */
function candidatesFor(
  context: Context,
  record: ObjectRecord,
  groupKind: GroupKind,
  { ownerUid, ownerName }: Pointers,
): ObjectRecord[] {
  const { graph } = context;
  const namespace = scopeOf(context, groupKind, record);
  const stems = [...record.name.matchAll(/-/g)].map(({ index }) => record.name.slice(0, index));
  const found =
    ownerUid === undefined
      ? [
          ...maySelect(context, groupKind, namespace, record.labels),
          ...[ownerName ?? '', ...stems].map((name) => graph.named(groupKind, namespace, name)),
        ]
      : [graph.object(ownerUid)];
  return [...new Set(found)]
    .filter((one): one is ObjectRecord => one?.groupKind === groupKind && one.namespace === namespace)
    .sort(compareRefs);
}

function byMark(context: Context, record: ObjectRecord, mark: OwnerMark): Expectation {
  const ownerName = mark.ownerName?.(markValue(record, mark) ?? '', record.name);
  const ownerUid = mark.uidLabel === undefined ? undefined : record.labels[mark.uidLabel];
  const pointers = { ownerUid, ownerName };
  const likely = mark.ownerKinds
    .flatMap((groupKind) => candidatesFor(context, record, groupKind, pointers))
    .flatMap((candidate) => {
      const [score, reason] = rate(record, pointers, candidate) ?? [];
      return score && reason ? [{ score, owner: { owner: refOf(candidate), ...say`${reason}` } }] : [];
    })
    .sort((a, b) => b.score - a.score)
    .map(({ owner }) => owner);
  const sign = mark.key
    ? say`it carries ${code(mark.key, record)}`
    : say`a controller makes every ${record.kind}`;
  return { ownerKinds: mark.ownerKinds, ownerName, sign, likely };
}

/** A claim should be owned only if its StatefulSet deletes claims, or a Pod made it as an ephemeral volume. */
function byClaimName(context: Context, claim: ObjectRecord): Expectation | undefined {
  const segments = claim.name.split('-');
  for (let split = 1; split < segments.length; split++) {
    const [head, tail] = [segments.slice(0, split).join('-'), segments.slice(split).join('-')];
    const set = context.graph.named(STATEFUL_SET, claim.namespace, /^(.+)-\d+$/.exec(tail)?.[1] ?? '');
    const pod = context.graph.named(POD, claim.namespace, head);
    const [owner, reason] = factsOf(set, 'workload')?.ownedClaimTemplates?.includes(head)
      ? [set, 'it is set to delete its claims with it']
      : [
          pod && podFactsOf(context, pod.uid)?.ephemeralClaims.includes(claim.name) ? pod : undefined,
          'it is an ephemeral volume',
        ];
    if (!owner || isTerminating(owner)) continue;
    return {
      ownerKinds: [owner.groupKind],
      ownerName: owner.name,
      sign: say`it was made for ${owner}, and ${reason}`,
      likely: [{ owner: refOf(owner), ...say`The claim is named after it.` }],
    };
  }
  return undefined;
}

/** Nothing for an object that is normal without an owner, or whose owner's kind is not fully seen. */
export function expectationOf(context: Context, record: ObjectRecord): Expectation | undefined {
  const mark = ownerMarkOf(record);
  const expectation = mark
    ? byMark(context, record, mark)
    : record.groupKind === CLAIM
      ? byClaimName(context, record)
      : undefined;
  const isSeen = expectation?.ownerKinds.every((groupKind) =>
    context.graph.isLive(groupKind, scopeOf(context, groupKind, record)),
  );
  return isSeen ? expectation : undefined;
}
