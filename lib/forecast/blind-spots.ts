import { unseenKinds } from '@/lib/graph/coverage';
import type { ObjectRecord } from '@/lib/model/record';
import { NAMESPACE } from '@/lib/model/kinds';
import { listed, say, type Sentence } from '@/lib/model/sentence';
import type { World } from './world';

/** Where dependents and contents could be: a cluster-scoped object's, in any namespace. */
function reachOf(record: ObjectRecord): string | undefined {
  return record.groupKind === NAMESPACE ? record.name : record.namespace;
}

/** What could make the forecast wrong, given the objects that it found to be deleted. */
export function blindSpots(world: World, deleted: readonly ObjectRecord[]): Sentence[] {
  const reaches = [...new Set(deleted.map(reachOf))];
  const kinds = [...new Set(reaches.flatMap((namespace) => unseenKinds(world.graph, namespace)))].sort();
  const spots = [...world.assumptions.values()];
  if (kinds.length > 0) {
    spots.push(say`Not every ${listed(kinds)} can be seen, so more may go or hang than is listed.`);
  }
  if (deleted.length > 0 && !world.graph.discovery().complete) {
    spots.push(say`There may be kinds that are not known here, whose objects are not listed.`);
  }
  if (world.diagnosis.findings().some(({ finding }) => finding.type === 'collector-stalled')) {
    spots.push(say`The garbage collector is stalled: its part happens only once it works again.`);
  }
  return spots;
}
