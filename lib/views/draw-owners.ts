import { resolveReference } from '@/lib/graph/references';
import type { GraphView } from '@/lib/graph/view';
import { factsOf } from '@/lib/model/objects/facts';
import { CRD, NAMESPACE } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord, type OwnerReference } from '@/lib/model/objects/record';
import { groupOf } from '@/lib/model/objects/ref';
import { grouped } from './lists';
import type { Sketch } from './sketch';

const MAX_ANCESTORS = 20;
/** Up to this many like siblings are easier to read as cards than as a stack. */
const LOOSE = 4;

/** The Namespace or CRD whose deletion takes this object with it. */
function terminatingContainer(graph: GraphView, record: ObjectRecord): ObjectRecord | undefined {
  const plural = graph.kind(record.groupKind)?.plural;
  return [
    record.namespace === undefined ? undefined : graph.named(NAMESPACE, undefined, record.namespace),
    plural === undefined ? undefined : graph.named(CRD, undefined, `${plural}.${groupOf(record.apiVersion)}`),
  ].find((container) => container && isTerminating(container));
}

/** From the top of its tree down to the object itself, by controllers where there is a choice. */
export function lineageOf(graph: GraphView, record: ObjectRecord): ObjectRecord[] {
  const lineage = [record];
  for (let top = record; lineage.length <= MAX_ANCESTORS;) {
    const owners = top.owners
      .toSorted((a, b) => Number(b.controller) - Number(a.controller))
      .flatMap(({ uid }) => graph.object(uid) ?? []);
    const next = [...owners, terminatingContainer(graph, top)].find(
      (owner) => owner && !lineage.includes(owner),
    );
    if (!next) break;
    lineage.unshift((top = next));
  }
  return lineage;
}

/** A Namespace's or CRD's objects, without those that hang from another of them. */
function contentsOf(graph: GraphView, record: ObjectRecord): ObjectRecord[] {
  const crd = factsOf(record, 'crd');
  if (crd) return graph.ofKind(`${crd.kind}.${crd.group}`);
  if (record.groupKind !== NAMESPACE) return [];
  return graph
    .inNamespace(record.name)
    .filter(({ owners }) => !owners.some(({ uid }) => graph.object(uid)?.namespace === record.name));
}

/** Returns the ids of what it drew. */
function drawGroups(sketch: Sketch, parent: ObjectRecord, records: ObjectRecord[], role: string): string[] {
  const { graph, viewer } = sketch;
  const undrawn = records.filter((record) => !sketch.shows(record.uid) && viewer.sees(record));
  const drawnKinds = new Set(records.flatMap(({ uid, kind }) => (sketch.cards.has(uid) ? kind : [])));
  // So the ReplicaSet that has Pods stays out of the stack of those that had, and a failing Pod out of its siblings'.
  const likeness = (record: ObjectRecord): string =>
    record.groupKind +
    (graph.indexedCount('dependents', record.uid) === 0 ? '' : ' that owns') +
    (sketch.ailmentOf(record)?.state === 'failing' ? ' that fails' : '');
  return grouped(undrawn, likeness).flatMap(([key, members]) => {
    const partial = drawnKinds.has(members[0]?.kind ?? '');
    return sketch.fold(parent.uid, {
      key: `${role} ${key}`,
      members,
      loose: sketch.isCrowded ? 1 : LOOSE,
      partial,
    });
  });
}

export function drawContents(sketch: Sketch, container: ObjectRecord): void {
  for (const target of drawGroups(sketch, container, contentsOf(sketch.graph, container), 'contents')) {
    sketch.link({ type: 'contains', source: container.uid, target });
  }
}

/** The dependents of `owners`, and if `deep` theirs in turn, level by level until the sketch is crowded. */
export function drawDependents(sketch: Sketch, owners: readonly ObjectRecord[], deep: boolean): void {
  const queue = [...owners];
  for (const [index, owner] of queue.entries()) {
    if (index >= owners.length && (!deep || sketch.isCrowded)) return;
    const ids = drawGroups(sketch, owner, sketch.graph.dependents(owner.uid), 'dependents');
    queue.push(...ids.flatMap((id) => sketch.cards.get(id)?.record ?? []));
  }
}

export function ghostOf(sketch: Sketch, dependent: ObjectRecord, reference: OwnerReference): string {
  const { graph } = sketch;
  const namespace = graph.kindFor(reference)?.namespaced === false ? undefined : dependent.namespace;
  const { state } = resolveReference(graph, dependent, reference);
  return sketch.ghost({ ...reference, namespace }, state, dependent.uid);
}

function linkOwner(
  sketch: Sketch,
  source: string,
  target: string,
  dependent: ObjectRecord,
  uid: string,
): void {
  const reference = dependent.owners.find((owner) => owner.uid === uid);
  if (!reference) return;
  const { controller, blockOwnerDeletion } = reference;
  const { state } = resolveReference(sketch.graph, dependent, reference);
  sketch.link({ type: 'owns', source, target, controller, blockOwnerDeletion, state });
}

/** Every owner of `dependents` that is not drawn yet, as a card, in a stack or as a ghost. */
export function drawOtherOwners(sketch: Sketch, dependents: readonly ObjectRecord[]): void {
  const { graph, viewer } = sketch;
  for (const dependent of dependents.filter((record) => viewer.sees(record))) {
    const present = dependent.owners.flatMap(({ uid }) => graph.object(uid) ?? []);
    for (const id of drawGroups(sketch, dependent, present, 'owners')) {
      const member = sketch.stacks.get(id);
      if (member) linkOwner(sketch, id, dependent.uid, dependent, member.uid);
    }
    for (const owner of present) if (!viewer.sees(owner)) sketch.card(owner, dependent.uid);
    for (const reference of dependent.owners.filter(({ uid }) => !graph.object(uid))) {
      linkOwner(sketch, ghostOf(sketch, dependent, reference), dependent.uid, dependent, reference.uid);
    }
  }
}

/** Every reference between what is drawn, and on each card the number of dependents that are not. */
export function drawReferences(sketch: Sketch): void {
  for (const { record, node } of sketch.cards.values()) {
    for (const { uid } of record.owners) linkOwner(sketch, uid, record.uid, record, uid);
    const dependents = sketch.graph.dependents(record.uid);
    node.undrawn =
      dependents.filter((other) => !sketch.shows(other.uid) && sketch.viewer.sees(other)).length || undefined;
  }
  for (const [id, member] of sketch.stacks) {
    const parent = sketch.nodes.get(id)?.parent;
    if (parent !== undefined) linkOwner(sketch, parent, id, member, parent);
  }
}
