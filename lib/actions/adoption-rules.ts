import type { GraphView } from '@/lib/graph/view';
import { CLAIM, CRD, NAMESPACE, VOLUME } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord, type OwnerReference } from '@/lib/model/objects/record';
import type { Ref } from '@/lib/model/objects/ref';
import { say, type Sentence } from '@/lib/model/text/sentence';
import { claims } from '@/lib/rules/workloads/adoption';
import type { Notes, CheckContext } from './assessment';

const TIED_TO_OWNER = new Map([
  [CLAIM, 'The data of'],
  [VOLUME, 'The data of'],
  [NAMESPACE, 'Everything in'],
  [CRD, 'Every instance of'],
]);

/** The object that a reference names, whether or not it exists. */
export function namedBy(graph: GraphView, dependent: ObjectRecord, reference: OwnerReference): Ref {
  const isClusterScoped = graph.kindFor(reference)?.namespaced === false;
  return (
    graph.object(reference.uid) ?? {
      ...reference,
      namespace: isClusterScoped ? undefined : dependent.namespace,
    }
  );
}

/** The object and all that it would be deleted with, by the UIDs in references. */
function withAncestors(graph: GraphView, record: ObjectRecord): ObjectRecord[] {
  const lineage = new Map([[record.uid, record]]);
  for (const { owners } of lineage.values()) {
    for (const owner of owners.flatMap(({ uid }) => graph.object(uid) ?? [])) lineage.set(owner.uid, owner);
  }
  return [...lineage.values()];
}

export function refusalForTerminating(child: ObjectRecord): Sentence | undefined {
  if (!isTerminating(child)) return undefined;
  return say`${child} is being deleted, which no owner can undo. To keep it, save its manifest and create it again.`;
}

/** Why Kubernetes would undo or punish this reference. `kept` are the child's references that stay. */
export function adoptionRefusal(
  checks: CheckContext,
  child: ObjectRecord,
  owner: ObjectRecord,
  { controller }: OwnerReference,
  kept: readonly OwnerReference[],
): Sentence | undefined {
  const { graph } = checks.diagnosis;
  if (isTerminating(owner)) {
    return say`${owner} is being deleted, and would take ${child} with it. Choose an owner that is staying.`;
  }
  if (owner.namespace !== undefined && child.namespace === undefined) {
    return say`${child} is cluster-scoped, so it cannot have a namespaced owner: it would never be collected. Choose a cluster-scoped owner.`;
  }
  if (owner.namespace !== undefined && owner.namespace !== child.namespace) {
    return say`${owner} is in another namespace, so the collector would take it for absent and delete ${child}. Choose an owner in the same namespace, or a cluster-scoped one.`;
  }
  if (owner.uid === child.uid) return say`${child} cannot own itself: that is a cycle. Choose another owner.`;
  if (withAncestors(graph, owner).some(({ uid }) => uid === child.uid)) {
    return say`${child} already owns ${owner}, so this would make a cycle, in which deletion can deadlock. Choose another owner.`;
  }
  const rival = controller ? kept.find((reference) => reference.controller) : undefined;
  if (rival) {
    return say`${child} already has a controller, ${namedBy(graph, child, rival)}, and may have only one. Release that one first, or adopt without the controller flag.`;
  }
  if (claims(owner, child) === false) {
    return say`${child} does not match the selector of ${owner}, which would release or ignore it. Choose an owner that selects it, or delete it.`;
  }
  if (!checks.isCurrent(owner)) {
    return say`What is known of ${owner} may be out of date, and a reference to an owner that has gone gets ${child} deleted. Try again once its kind is live.`;
  }
  return undefined;
}

export function adoptionWarnings(graph: GraphView, child: ObjectRecord, owner: ObjectRecord): Notes {
  const tied = TIED_TO_OWNER.get(child.groupKind);
  const namespace = graph.named(NAMESPACE, undefined, child.namespace ?? '');
  const leaving = [...withAncestors(graph, owner), ...(namespace ? [namespace] : [])].find(isTerminating);
  return {
    tied:
      tied !== undefined &&
      say`${tied} ${child} is then tied to ${owner}: deleting the owner deletes it too.`,
    leaving: leaving && say`${leaving} is being deleted, and may take ${owner} and ${child} with it.`,
  };
}
