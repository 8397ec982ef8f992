import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { ObjectRecord, OwnerReference } from '@/lib/model/objects/record';
import { ghostOf } from './draw-owners';
import { nodeId } from './node-id';
import type { Sketch } from './sketch';

function drawLostOwners(sketch: Sketch, focus: ObjectRecord, references: readonly OwnerReference[]): void {
  for (const reference of references) {
    const owner = sketch.graph.object(reference.uid);
    const source = owner ? sketch.card(owner, focus.uid)?.id : ghostOf(sketch, focus, reference);
    if (source !== undefined) sketch.link({ type: 'lost', source, target: focus.uid });
  }
}

/** The focus's findings that no wait, reference or finalizer shows already. */
export function drawTroubles(sketch: Sketch, focus: ObjectRecord): void {
  const { diagnosis, graph } = sketch;
  const { uid, namespace = '' } = focus;
  for (const { reason, permanent } of diagnosis.detail(uid)?.findings.flatMap(({ causes }) => causes) ?? []) {
    if (reason === 'stripped') drawLostOwners(sketch, focus, diagnosis.loss(uid)?.owners ?? []);
    else if (reason === 'missing-owner') {
      drawLostOwners(
        sketch,
        focus,
        graph.history(uid).findLast((change) => change.ownersRemoved)?.ownersRemoved ?? [],
      );
    } else if (reason === 'namespace-gone') {
      const source = sketch.ghost(
        { apiVersion: 'v1', kind: NAMESPACE, name: namespace, uid: '' },
        'gone',
        uid,
      );
      sketch.link({ type: 'contains', source, target: uid });
    } else if (reason !== 'fight') continue;

    const id = nodeId('cause', uid, reason);
    if (sketch.nodes.has(id)) continue;
    sketch.add({ type: 'cause', id, parent: uid, reason, permanent });
    sketch.link({ type: 'holds', source: uid, target: id });
  }
}
