import { unseenKinds } from '@/lib/graph/coverage';
import { podsIn } from '@/lib/graph/pods';
import { isPolicyFinalizer } from '@/lib/model/objects/finalizers';
import { NAMESPACE, NODE, POD } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { listed, say, type Sentence } from '@/lib/model/text/sentence';
import type { World } from './world';

/** Where dependents and contents could be: a cluster-scoped object's, in any namespace. */
function reachOf(record: ObjectRecord): string | undefined {
  return record.groupKind === NAMESPACE ? record.name : record.namespace;
}

/** One object that the collector leaves alone may be in a back-off of its own, which says nothing of the rest. */
function reliesOnStalledCollector(
  { diagnosis, before, writes }: World,
  deleted: readonly ObjectRecord[],
): boolean {
  const reliesOnIt =
    deleted.some(
      ({ uid, finalizers }) =>
        before.graph.indexedCount('dependents', uid) > 0 || finalizers.some(isPolicyFinalizer),
    ) ||
    writes.some(({ edit }) => (edit.type === 'delete' ? edit.propagation !== 'Background' : edit.dropOwners));
  const stalled = (reliesOnIt ? diagnosis.findings() : [])
    .filter(({ finding }) => finding.type === 'collector-stalled')
    .flatMap(({ affected }) => affected);
  return (
    stalled.length > 1 ||
    stalled.some(
      ({ uid }) =>
        before.graph.object(uid)?.finalizers.some(isPolicyFinalizer) === true ||
        deleted.some((record) => record.uid === uid),
    )
  );
}

function handedOver(world: World): Sentence[] {
  const owners = world.handedOver();
  if (owners.length === 0) return [];
  return [
    say`What the controller of ${listed(owners)} does with an object that it is handed cannot be foretold. It may change or delete it.`,
  ];
}

function unreadPods({ before, unlistedNodes }: World, deleted: readonly ObjectRecord[]): Sentence[] {
  const reaches = new Set(deleted.map(reachOf));
  const isUnread = before.memos
    .wants()
    .some(
      (want) =>
        want.type === 'facts' &&
        want.groupKind === POD &&
        reaches.has(want.namespace) &&
        before.graph.isLive(POD, want.namespace) &&
        !podsIn(before, want.namespace),
    );
  const areNodesUnseen = !before.graph.isLive(NODE) && deleted.some(({ groupKind }) => groupKind === POD);
  return [
    isUnread && say`The Nodes and claims of some Pods could not be read.`,
    areNodesUnseen && say`Nodes cannot be seen, so every kubelet is taken to be working.`,
    unlistedNodes.size > 0 &&
      say`The Pods on ${listed([...unlistedNodes.values()])} go too, and could not be listed.`,
  ].filter((spot) => spot !== false);
}

/** What could make the forecast wrong, given the objects that it found to be deleted. */
export function blindSpots(world: World, deleted: readonly ObjectRecord[]): Sentence[] {
  const { graph } = world.before;
  const reaches = [...new Set(deleted.map(reachOf))];
  const kinds = [...new Set(reaches.flatMap((namespace) => unseenKinds(graph, namespace)))].sort();
  const spots = [...handedOver(world), ...world.assumptions.values(), ...unreadPods(world, deleted)];
  if (kinds.length > 0) {
    spots.push(say`Not every ${listed(kinds)} can be seen, so more may go or hang than is listed.`);
  }
  if (deleted.length > 0 && !graph.discovery().complete) {
    spots.push(say`There may be kinds that are not known here, whose objects are not listed.`);
  }
  if (reliesOnStalledCollector(world, deleted)) {
    spots.push(say`The garbage collector is stalled: its part happens only once it works again.`);
  }
  return spots;
}
