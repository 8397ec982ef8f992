// The `manages` relation between objects in the graph, in both directions.
import { type Context, memoized } from '@/lib/graph/context';
import { ENDPOINTS } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs } from '@/lib/model/objects/ref';
import { latestRecord, releaseKey, releaseOf, releaseRecordedBy } from '@/lib/model/relations/helm';
import { HELM, type Tool, TOOLS } from '@/lib/model/relations/manages';
import { type Mark, markFrom, markKeysOf } from '@/lib/model/relations/marks';
import { APPLICATION } from '@/lib/model/relations/uses';
import { managedBy } from '@/lib/rules/relations/manages';

const ARGO = TOOLS.filter(({ pruning }) => pruning?.of === APPLICATION);

/** Keyed by a kind. As a list it can be compared, so a change of status disturbs nothing. */
const namesOfKind = memoized(({ graph }, groupKind): [name: string, uid: string][] =>
  graph
    .ofKind(groupKind)
    .sort(compareRefs)
    .map(({ name, uid }) => [name, uid]),
);
const uidsByName = memoized((context, groupKind) => new Map(namesOfKind(context, groupKind)));

/** The object that a mark points to. For a Helm release that is its latest record. */
export function managerOf(context: Context, mark: Mark): ObjectRecord | undefined {
  const { graph } = context;
  const { tool, id, groupKind, namespace, name = '' } = mark;
  if (tool === HELM)
    return latestRecord(
      graph.indexed('releases', releaseKey({ name, namespace: namespace ?? '' })).filter(releaseRecordedBy),
    );
  if (id !== undefined) return graph.object(id) ?? graph.indexed('applySets', id)[0];
  if (groupKind === undefined) return undefined;
  if (!graph.kind(groupKind)?.namespaced) return graph.named(groupKind, undefined, name);
  return namespace
    ? graph.named(groupKind, namespace, name)
    : graph.object(uidsByName(context, groupKind).get(name) ?? '');
}

/** What a manager installed itself, without what controllers made of that. */
export function membersOf(context: Context, manager: ObjectRecord): { tool: Tool; member: ObjectRecord }[] {
  // An Application's own list counts for whichever tool is asked.
  const tools = manager.groupKind === APPLICATION ? ARGO : TOOLS;
  const release = releaseRecordedBy(manager);
  const found = release
    ? context.graph
        .indexed('releases', releaseKey(release))
        .filter(releaseOf)
        .map((member) => ({ tool: HELM, member }))
    : tools.flatMap((tool) => managedBy(context, manager, tool).map((member) => ({ tool, member })));
  return [...new Map(found.map((one) => [one.member.uid, one])).values()].filter(
    ({ member }) => member.owners.length === 0 && member.groupKind !== ENDPOINTS,
  );
}

/** The marks that an object bears, and the Applications that list it without one. Costs the size of those lists. */
export function managersAbove(context: Context, record: ObjectRecord): (Mark & { manager?: ObjectRecord })[] {
  const marked = markKeysOf(record)
    .map(markFrom)
    .map((mark) => ({ ...mark, manager: managerOf(context, mark) }));
  if (record.owners.length > 0 || marked.some(({ groupKind }) => groupKind === APPLICATION)) return marked;
  const listing = context.graph
    .ofKind(APPLICATION)
    .filter(({ links }) => links?.named.some(({ name }) => name === record.name))
    .sort(compareRefs)
    .flatMap((manager) =>
      membersOf(context, manager).flatMap(({ tool, member }) =>
        member.uid === record.uid ? { tool, noun: manager.kind, manager } : [],
      ),
    );
  return [...marked, ...listing];
}
