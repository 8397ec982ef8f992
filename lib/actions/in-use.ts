import { PHASES, type Prediction } from '@/lib/forecast/forecast';
import type { World } from '@/lib/forecast/world';
import { podFactsOf } from '@/lib/graph/pods';
import { isNamedByPods, usersOf } from '@/lib/graph/uses';
import { hasEnded } from '@/lib/model/objects/facts';
import { CLAIM, NAMESPACE, POD } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import { listed, say, type Sentence } from '@/lib/model/text/sentence';

const NAMED = 10;

interface Loss {
  used: ObjectRecord;
  /** Those that stay. */
  users: ObjectRecord[];
  isComplete: boolean;
}

/** What goes though a Pod may name it. No finalizer guards these, as one does a claim. It asks for the Pods' facts. */
export function lossesOf({ before }: World, { going, lists }: Prediction): Loss[] {
  const deleted = [...PHASES.flatMap((phase) => going[phase]), ...lists.stuck, ...lists.uncertain];
  const uids = new Set(deleted.map(({ uid }) => uid));
  const emptied = new Set(deleted.flatMap(({ groupKind, name }) => (groupKind === NAMESPACE ? name : [])));
  const stays = (user: ObjectRecord): boolean => {
    const facts = user.groupKind === POD ? podFactsOf(before, user.uid) : undefined;
    return !uids.has(user.uid) && !isTerminating(user) && !(facts && hasEnded(facts));
  };
  return [...new Map(deleted.map((record) => [record.uid, record])).values()]
    .filter((used) => isNamedByPods(used) && used.groupKind !== CLAIM && !emptied.has(used.namespace ?? ''))
    .map((used) => {
      const { found, isComplete } = usersOf(before, used);
      return { used, users: found.map(({ record }) => record).filter(stays), isComplete };
    });
}

export function inUseWarnings(
  world: World,
  prediction: Prediction,
  sees: (object: Ref) => boolean,
): Sentence[] {
  const targets = new Set(
    world.writes.flatMap(({ target, edit }) => (edit.type === 'delete' ? target.uid : [])),
  );
  const losses = lossesOf(world, prediction).filter(({ used }) => sees(used));
  const unsure = losses.flatMap(({ used, users, isComplete }) =>
    !isComplete && users.length === 0 && targets.has(used.uid) ? used : [],
  );
  return [
    ...losses.flatMap(({ used, users }) => {
      if (users.length === 0) return [];
      const shown = users.filter(sees);
      const who = listed([...shown, ...(shown.length < users.length ? ['what you may not see'] : [])], NAMED);
      return say`${used} is in use by ${who}. A Pod that needs it will not start again.`;
    }),
    ...(unsure.length > 0
      ? [
          say`Not every Pod and workload could be read, so it is not known whether one uses ${listed(unsure)}.`,
        ]
      : []),
  ];
}
