import { finalizersOf, type ObjectRecord } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import type { Controller, Judgement } from '@/lib/model/controllers/verdict';
import { nodeId } from './node-id';
import type { Sketch } from './sketch';

/** A card if the object is in the graph, and a ghost if not. Returns its id. */
export function drawMentioned(sketch: Sketch, object: Ref, parent: string, isGone: boolean): string {
  const record = sketch.graph.object(object.uid);
  if (!record) return sketch.ghost(object, isGone ? 'gone' : 'unknown', parent);
  sketch.card(record, parent);
  return record.uid;
}

function drawController(sketch: Sketch, { object, state }: Controller, pill: string): void {
  const id = drawMentioned(sketch, object, pill, state === 'gone');
  const card = sketch.cards.get(id);
  if (card) card.node.controller = state;
  sketch.link({ type: 'handled-by', source: pill, target: id });
}

export function finalizerId(holder: Ref, name: string): string {
  return nodeId('finalizer', holder.uid, name);
}

/** One that is a `cause` is waited for; any other is merely held. */
export function drawFinalizer(
  sketch: Sketch,
  holder: ObjectRecord,
  { name, verdict, basis, controller }: Judgement,
  { cause, withController }: { cause: boolean; withController: boolean },
): void {
  const id = finalizerId(holder, name);
  if (sketch.nodes.has(id)) return;
  const builtIn = basis === 'built-in';
  sketch.add({
    type: 'finalizer',
    id,
    parent: holder.uid,
    name,
    verdict,
    builtIn,
    onPath: cause || undefined,
  });
  sketch.link({ type: cause ? 'waits' : 'holds', source: holder.uid, target: id });
  if (controller && withController && !builtIn) drawController(sketch, controller, id);
}

/** Only the finalizers of the focus lead on to their controllers. */
export function drawHeldFinalizers(
  sketch: Sketch,
  holders: readonly ObjectRecord[],
  focus: ObjectRecord,
): void {
  for (const record of holders) {
    if (!sketch.viewer.sees(record)) continue;
    for (const name of finalizersOf(record)) {
      const judgement = sketch.diagnosis.judge(record, name);
      drawFinalizer(sketch, record, judgement, { cause: false, withController: record.uid === focus.uid });
    }
  }
}
