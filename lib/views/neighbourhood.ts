import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { Fetch } from '@/lib/graph/fetched';
import type { GraphQuery, Neighbourhood } from '@/lib/model/diagnosis/neighbourhood';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { Viewer } from '@/lib/model/access/viewer';
import { drawHeldFinalizers } from './draw-finalizers';
import { drawContents, drawDependents, drawOtherOwners, drawReferences, lineageOf } from './draw-owners';
import { drawTroubles } from './draw-troubles';
import { drawWaits } from './draw-waits';
import { type Card, Sketch } from './sketch';
import { hideNodes } from './hide-nodes';

function drawLineage(sketch: Sketch, lineage: readonly ObjectRecord[]): void {
  lineage.forEach((record, index) => {
    const parent = lineage[index - 1]?.uid;
    sketch.card(record, parent);
    if (parent !== undefined && !record.owners.some(({ uid }) => uid === parent)) {
      sketch.link({ type: 'contains', source: parent, target: record.uid });
    }
  });
}

/**
 * What is drawn around one object; nothing if it is not there or may not be seen. It is drawn from the top of
 * the object's tree, so that selecting another card of the same tree leaves the picture much as it was.
 */
export function neighbourhood(
  diagnosis: Diagnosis,
  query: GraphQuery,
  viewer: Viewer,
  fetch?: Fetch,
): Neighbourhood | undefined {
  const focus = diagnosis.graph.object(query.uid);
  if (!focus || !viewer.sees(focus)) return undefined;
  const sketch = new Sketch(diagnosis, viewer, query.expand?.split(',') ?? [], fetch);
  const lineage = lineageOf(diagnosis.graph, focus);
  const waiting = lineage.filter(isTerminating);
  const view = waiting.length > 0 && !diagnosis.past ? (query.view ?? 'why') : 'owners';
  const cards = (wanted: (node: Card) => boolean): ObjectRecord[] =>
    [...sketch.cards.values()].filter(({ node }) => wanted(node)).map(({ record }) => record);

  drawLineage(sketch, lineage);
  if (view === 'why') drawWaits(sketch, waiting);
  const spine = [...new Set([...lineage.toReversed(), ...cards((node) => node.onPath === true)])].filter(
    (record) => viewer.sees(record),
  );
  drawDependents(sketch, spine, view === 'owners');
  if (view === 'owners') drawContents(sketch, focus);

  // Not what hangs from a finalizer or a cause: its own owners and finalizers are another story.
  const family = cards(({ parent }) => parent === undefined || sketch.cards.has(parent));
  drawHeldFinalizers(sketch, family, focus);
  drawOtherOwners(sketch, family);
  drawTroubles(sketch, focus);
  drawReferences(sketch);

  const { nodes, edges, truncated } = sketch;
  return hideNodes(
    { focus: focus.uid, view, nodes: [...nodes.values()], edges, truncated, past: diagnosis.past },
    viewer,
  );
}
