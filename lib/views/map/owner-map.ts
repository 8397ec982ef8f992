import { unseenKinds } from '@/lib/graph/coverage';
import type { MapQuery, OwnerMap } from '@/lib/model/diagnosis/owner-map';
import { Problem } from '@/lib/model/errors/problem';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { refOf } from '@/lib/model/objects/ref';
import { parseSelector, selects } from '@/lib/model/objects/selector';
import { countKinds } from '../lists';
import { Managers } from '../managers';
import { Drawing } from './drawing';
import { type Branch, contentsOf, growForest, type Survey, tallyOf, withDependents } from './forest';
import { groupsOf, headingOf } from './groups';

const LISTED_MEMBERS = 200;
const LISTED_FAILURES = 50;

function matchesIn(forest: Branch[], { kinds, labels, trouble }: MapQuery): Set<Branch> | undefined {
  if (!kinds && !labels && !trouble) return undefined;
  const selector = labels ? parseSelector(labels) : {};
  if (!selector)
    throw new Problem(400, 'The label selector is not valid. Write it as in “app=web,tier!=db”.');
  const wanted = kinds?.split(',');
  return new Set(
    forest.filter(
      ({ record, health, finding }) =>
        (wanted?.includes(record.groupKind) ?? true) &&
        selects(selector, record.labels) &&
        (!trouble || finding !== undefined || (health?.state === 'failing' && !health.past)),
    ),
  );
}

/** The map of a namespace or else of a manager, and every record that it tells of, drawn or only counted. */
export function ownerMap(survey: Survey, query: MapQuery): { map: OwnerMap; records: ObjectRecord[] } {
  const { diagnosis, viewer } = survey;
  const { graph } = diagnosis;
  const { namespace } = query;
  if (!namespace && !query.manager) throw new Problem(400, 'Give a namespace or a manager.');
  const managers = new Managers(graph, viewer);
  const { manager, members = [] } = (namespace ? undefined : managers.find(query.manager ?? '')) ?? {};
  const records = namespace ? contentsOf(survey, namespace) : withDependents(survey, members);
  const forest = growForest(survey, records);
  const groups = groupsOf(forest, (root) =>
    manager ? { by: 'manager', manager, namespace: root.namespace ?? '' } : headingOf(graph, managers, root),
  );
  const matches = matchesIn(forest, query);
  const drawing = new Drawing(survey, forest, query, matches);
  const own = namespace ? graph.named(NAMESPACE, undefined, namespace) : manager?.record;
  const subject = own && viewer.sees(own) ? own : groups[0]?.roots[0]?.record;
  const map = {
    // No answer names a namespace of which its viewer sees nothing.
    namespace: viewer.restricted && !subject ? undefined : namespace,
    manager,
    subject: subject && refOf(subject),
    groups: drawing.groups(groups),
    tally: tallyOf(forest),
    kinds: countKinds(records),
    failing: forest
      .flatMap(({ record, health, isFailing }) =>
        isFailing && health ? { object: refOf(record), health } : [],
      )
      .slice(0, LISTED_FAILURES),
    members: members.slice(0, LISTED_MEMBERS).map(refOf),
    memberCount: members.length,
    matches: matches?.size,
    // What the past lacks is among its doubts.
    unseenKinds: diagnosis.past
      ? []
      : unseenKinds(graph, namespace).filter((kind) => viewer.seesKind(kind, namespace)),
    truncated: drawing.truncated,
    past: diagnosis.past,
  };
  return { map, records };
}
