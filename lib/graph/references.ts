import type { ReferenceState } from '@/lib/model/diagnosis/detail';
import { controllerUidOf, type ObjectRecord, type OwnerReference } from '@/lib/model/objects/record';
import { matchesExactly } from './records';
import type { GraphView } from './view';

export interface Resolution {
  state: ReferenceState;
  /** The object with the reference's UID, whatever the state. */
  owner?: ObjectRecord;
  /** Another object that now bears the reference's name. */
  namesake?: ObjectRecord;
}

/** Resolves as the garbage collector does: by version, kind, namespace and name, and only then by UID. */
export function resolveReference(
  graph: GraphView,
  dependent: Pick<ObjectRecord, 'namespace'>,
  reference: OwnerReference,
): Resolution {
  const owner = graph.object(reference.uid);
  if (matchesExactly(reference, owner, dependent)) return { state: 'valid', owner };

  const info = graph.kindFor(reference);
  if (!info) return { state: graph.knowsGroupOf(reference.apiVersion) ? 'unresolvable' : 'unknown', owner };
  if (info.namespaced && dependent.namespace === undefined) return { state: 'wrong-scope', owner };

  const namespace = info.namespaced ? dependent.namespace : undefined;
  const namesake =
    graph.named(info.groupKind, namespace, reference.name) ??
    graph.named(graph.originalOf(info.groupKind) ?? info.groupKind, namespace, reference.name);
  if (namesake?.uid === reference.uid) return { state: 'valid', owner };
  // What a forecast has itself deleted is gone, however little of its kind is seen.
  if (!graph.isLive(info.groupKind, namespace) && !graph.records.hasDropped(reference.uid))
    return { state: 'unknown', owner };
  if (!owner) return { state: namesake ? 'replaced' : 'gone', namesake };
  const isElsewhere = owner.namespace !== undefined && owner.namespace !== dependent.namespace;
  return { state: isElsewhere ? 'wrong-namespace' : 'wrong-name', owner, namesake };
}

/** The collector takes the owner for absent, and deletes a dependent that has no other. */
export function countsAsAbsent(state: ReferenceState): boolean {
  return state === 'gone' || state === 'replaced' || state === 'wrong-name' || state === 'wrong-namespace';
}

/** The collector gives up on the dependent: it neither deletes it nor prunes its other references. */
export function defeatsCollector(state: ReferenceState): boolean {
  return state === 'unresolvable' || state === 'wrong-scope';
}

/** By UID alone, as controllers find the owner to wake. */
export function controllerOf(graph: GraphView, record: ObjectRecord | undefined): ObjectRecord | undefined {
  return record && graph.object(controllerUidOf(record) ?? '');
}
