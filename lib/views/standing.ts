import { isNamedByPods, type Usages, usersOf, usesOf } from '@/lib/graph/uses';
import type { Standing, UsageRef } from '@/lib/model/diagnosis/detail';
import { NAMESPACE, POD } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { refOf } from '@/lib/model/objects/ref';
import { lineageOf } from './draw-owners';
import { Managers } from './managers';
import { contentsOf, growForest, rolledUp, type Survey, tallyOf, withDependents } from './map/forest';

const LISTED_USES = 100;

function healthWithin(survey: Survey, record: ObjectRecord): Pick<Standing, 'health' | 'healthUnknown'> {
  if (record.groupKind === NAMESPACE) {
    if (isTerminating(record)) return {};
    const { graph } = survey.diagnosis;
    const tally = tallyOf(growForest(survey, contentsOf(survey, record.name)));
    const isRead =
      tally.unknown === 0 && graph.isLive(POD, record.name) && survey.viewer.seesKind(POD, record.name);
    const calm = { state: 'healthy', label: 'healthy', summary: 'Nothing in it is failing.' } as const;
    const health = rolledUp(undefined, tally) ?? (isRead ? calm : undefined);
    return { health, healthUnknown: !health || undefined };
  }
  const forest = growForest(survey, withDependents(survey, [record]));
  const { health, healthUnknown } = forest.find((branch) => branch.record === record) ?? {};
  return { health, healthUnknown };
}

/** An object's health, uses and managers, as one viewer may see them. */
export function standingOf(survey: Survey, record: ObjectRecord): Standing {
  const { diagnosis, viewer, fetch } = survey;
  const { graph, context } = diagnosis;
  const seen = ({ found }: Usages): UsageRef[] =>
    found.flatMap(({ record: other, relation }) => (viewer.sees(other) ? { ...refOf(other), relation } : []));
  const [used, users] = [usesOf(graph, record, fetch), usersOf(context, record)];
  const [uses, usedBy] = [seen(used), seen(users)];
  const mayHaveHiddenUsers = isNamedByPods(record) && !viewer.seesKind(POD, record.namespace);
  const lineage = lineageOf(graph, record).filter(viewer.sees);
  const managers = new Managers(graph, viewer);
  return {
    ...healthWithin(survey, record),
    uses: uses.slice(0, LISTED_USES),
    usesCount: uses.length,
    usedBy: usedBy.slice(0, LISTED_USES),
    usedByCount: usedBy.length,
    usesUnknown: !used.isComplete || !users.isComplete || mayHaveHiddenUsers || undefined,
    lineage: lineage.slice(0, -1).reverse().map(refOf),
    manager: lineage.flatMap((one) => managers.of(one))[0],
    manages: managers.embodiedBy(record),
  };
}
