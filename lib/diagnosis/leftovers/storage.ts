// Storage that Kubernetes keeps when what it was made for goes.
import { at } from '@/lib/controllers/controller';
import { departures } from '@/lib/controllers/elections';
import { type Context, memoized } from '@/lib/graph/context';
import type { Change } from '@/lib/model/history/change';
import { factsOf } from '@/lib/model/objects/facts';
import { CLAIM, STATEFUL_SET } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import { mayBeManaged } from './absent-managers';
import { type Leftover, mayBeLeftover } from './leftover';

function sized(object: Ref, size: string | undefined): Sentence {
  return size === undefined ? say`${object}` : say`${object} (${code(size, object)})`;
}

function released(context: Context, volume: ObjectRecord): Leftover[] {
  const { claim, reclaimPolicy = 'Retain', size } = factsOf(volume, 'volume') ?? {};
  const isRetained = reclaimPolicy === 'Retain';
  const lastWrite = Math.max(volume.createdAt, ...volume.managers.map(({ at: moment = 0 }) => moment));
  // Under any other policy every volume is Released for a moment, on its way out.
  if (!mayBeLeftover(context, volume) || !(isRetained || context.passed(lastWrite + context.stuckAfter)))
    return [];
  const from = claim ? say`claims in ${code(claim.namespace, volume)}` : say`claims that are gone`;
  const former = claim
    ? say`Its claim, ${code(`${claim.namespace}/${claim.name}`, volume)},`
    : say`Its claim`;
  return [
    {
      object: refOf(volume),
      reason: 'volume-released',
      origin: {
        key: `volumes ${claim?.namespace ?? ''}`,
        name: from,
        brief: say`Released, and still holding storage`,
      },
      summary: say`${sized(volume, size)} is Released, and no new claim can bind to it.`,
      evidence: [
        say`${former} was deleted.`,
        say`Its reclaim policy is ${code(reclaimPolicy, volume)}${isRetained ? ', so its data was kept' : ', which nothing has carried out'}.`,
      ],
      advice: isRetained
        ? say`To use its data again, clear ${code('spec.claimRef')}. Deleting it leaves the disk behind it, so note which that is and delete that too.`
        : say`Read its Events for why its provisioner has not reclaimed it. Deleting it may leave the disk behind it, or destroy its data.`,
      size,
    },
  ];
}

export const releasedVolumes = memoized((context): Leftover[] =>
  context.graph
    .indexed('releasedVolumes')
    .sort(compareRefs)
    .flatMap((volume) => released(context, volume)),
);

/** Keyed by a namespace: its claims by their names less the ordinal, without those that a StatefulSet would mount. */
const unclaimedIn = memoized(({ graph }, namespace): Map<string, ObjectRecord[]> => {
  // `getPersistentVolumeClaimName` in pkg/controller/statefulset.
  const byStem = Map.groupBy(
    graph.ofKind(CLAIM, namespace),
    ({ name }) => /^(.+)-(0|[1-9]\d*)$/.exec(name)?.[1] ?? '',
  );
  for (const set of graph.ofKind(STATEFUL_SET, namespace))
    for (const template of factsOf(set, 'workload')?.claimTemplates ?? [])
      byStem.delete(`${template}-${set.name}`);
  return byStem;
});

function claimsOf(
  context: Context,
  { object: set, at: leftAt, claimTemplates = [], ownersRemoved = [] }: Change,
): Leftover[] {
  const { graph } = context;
  // An operator deletes its StatefulSet to change or to hibernate it, and wants the claims back.
  const mayBeMadeAgain = ownersRemoved.some((reference) => {
    const owner = graph.object(reference.uid);
    const info = graph.kindFor(reference);
    return owner ? !isTerminating(owner) : info !== undefined && !graph.isLive(info.groupKind, set.namespace);
  });
  if (
    mayBeMadeAgain ||
    !graph.isLive(STATEFUL_SET, set.namespace) ||
    !context.passed(leftAt + context.stuckAfter)
  )
    return [];
  return claimTemplates
    .flatMap((template) => unclaimedIn(context, set.namespace).get(`${template}-${set.name}`) ?? [])
    .filter(
      (claim) => claim.createdAt <= leftAt && mayBeLeftover(context, claim) && !mayBeManaged(context, claim),
    )
    .sort(compareRefs)
    .map((claim) => {
      const size = factsOf(claim, 'claim')?.size;
      return {
        object: refOf(claim),
        reason: 'stateful-set-gone',
        origin: {
          key: `claims ${set.namespace ?? ''}/${set.name}`,
          name: say`${set}`,
          brief: say`Left by ${set}, which was deleted`,
        },
        summary: say`${sized(claim, size)} was a claim of ${set}, which was deleted.`,
        evidence: [
          at(leftAt, say`${set} was deleted, and has not been made again.`),
          say`It has the name that one of that StatefulSet's claim templates gives, and no owner.`,
        ],
        advice: say`A StatefulSet of that name would mount it again. Delete it only if its data is no longer needed.`,
        size,
      };
    });
}

/** The last departure of each name. As a list it can be compared, so other workloads' going disturbs nothing. */
const departedSets = memoized((context): Change[] => {
  const sets = departures(context).filter(({ claimTemplates }) => claimTemplates);
  const byName = Map.groupBy(sets, ({ object }) => `${object.namespace ?? ''}/${object.name}`);
  return [...byName.values()].flatMap((alike) => alike.slice(0, 1));
});

/** Only of a StatefulSet that was seen to go: anyone can give a claim such a name. */
export const retainedClaims = memoized((context): Leftover[] =>
  departedSets(context).flatMap((departure) =>
    context.memos.get(claimsOf, `${departure.object.uid} ${departure.at}`, () =>
      claimsOf(context, departure),
    ),
  ),
);
