import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { managersAbove, membersOf } from '@/lib/diagnosis/management';
import { isoTime } from '@/lib/graph/context';
import { podFactsOf } from '@/lib/graph/pods';
import { resolveReference } from '@/lib/graph/references';
import type { ObjectTree, TreeBranch, TreeEdge, TreeNode, TreeObject } from '@/lib/model/diagnosis/tree';
import { factsOf } from '@/lib/model/objects/facts';
import { CRON_JOB, POD } from '@/lib/model/objects/kinds';
import { finalizersOf, type ObjectRecord, type OwnerReference } from '@/lib/model/objects/record';
import { compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';
import { releaseRecordedBy } from '@/lib/model/relations/helm';
import { HELM } from '@/lib/model/relations/manages';
import { grouped } from './lists';

export interface TreeLimits {
  /** How many steps to take from the object. */
  depth?: number;
  /** How many of one kind to list under one object. Those in trouble come first. */
  alike?: number;
  /** How many objects to list in each direction. */
  nodes?: number;
}

interface Step {
  edge: TreeEdge;
  object: Ref;
  record?: ObjectRecord;
  release?: string;
}

type Steps = (diagnosis: Diagnosis, record: ObjectRecord) => Step[];

/** A chain of owners can be deeper than the stack, here and in whoever reads the answer. */
const DEEPEST = 200;
const LEAF: TreeBranch = { nodes: [], omitted: [] };

function statusOf({ context }: Diagnosis, record: ObjectRecord): string | undefined {
  const pod = record.groupKind === POD ? podFactsOf(context, record.uid) : undefined;
  if (pod) return pod.trouble ?? (pod.phase === 'Running' && !pod.ready ? 'not ready' : pod.phase);
  const workload = factsOf(record, 'workload');
  if (!workload) return factsOf(record, 'volume')?.phase;
  if (record.groupKind === CRON_JOB) return workload.replicas === 0 ? 'suspended' : undefined;
  return workload.outcome ?? `${workload.readyReplicas}/${workload.replicas} ready`;
}

function describe(diagnosis: Diagnosis, record: ObjectRecord): TreeObject {
  return {
    object: refOf(record),
    release: releaseRecordedBy(record)?.name,
    createdAt: isoTime(record.createdAt),
    status: statusOf(diagnosis, record),
    deletion: diagnosis.deletionState(record.uid),
    finalizers: finalizersOf(record).map((name) => ({
      name,
      verdict: diagnosis.judge(record, name).verdict,
    })),
    findings: [...new Set(diagnosis.findingsOf(record.uid).map(({ finding }) => finding.type))],
  };
}

function ownership({ graph }: Diagnosis, dependent: ObjectRecord, reference: OwnerReference): TreeEdge {
  const { controller, blockOwnerDeletion } = reference;
  const { state } = resolveReference(graph, dependent, reference);
  return { relation: 'owns', controller, blockOwnerDeletion, state };
}

const up: Steps = (diagnosis, record) => [
  ...record.owners.map((reference): Step => {
    const owner = diagnosis.graph.object(reference.uid);
    const isClusterScoped = diagnosis.graph.kindFor(reference)?.namespaced === false;
    const object = owner ?? { ...reference, namespace: isClusterScoped ? undefined : record.namespace };
    return { edge: ownership(diagnosis, record, reference), object, record: owner };
  }),
  ...managersAbove(diagnosis.context, record).map(({ tool, manager, noun, name = '', namespace }): Step => ({
    edge: { relation: 'manages', tool: tool.name },
    object: manager ?? { apiVersion: '', kind: noun, namespace, name, uid: '' },
    record: manager,
    release: tool === HELM ? name : undefined,
  })),
];

const down: Steps = (diagnosis, record) => [
  ...diagnosis.graph.dependents(record.uid).flatMap((dependent) =>
    dependent.owners
      .filter(({ uid }) => uid === record.uid)
      .slice(0, 1)
      .map((reference) => ({
        edge: ownership(diagnosis, dependent, reference),
        object: dependent,
        record: dependent,
      })),
  ),
  ...membersOf(diagnosis.context, record).map(({ tool, member }): Step => ({
    edge: { relation: 'manages', tool: tool.name },
    object: member,
    record: member,
  })),
];

/** Where a list is cut, trouble comes first, and then what leads further. */
function interestOf(diagnosis: Diagnosis, { record }: Step): number {
  if (!record || record.deletedAt !== undefined || diagnosis.findingsOf(record.uid).length > 0) return 2;
  if (record.groupKind === POD && podFactsOf(diagnosis.context, record.uid)?.trouble) return 2;
  return Math.sign(diagnosis.graph.indexedCount('dependents', record.uid));
}

function follow(diagnosis: Diagnosis, root: ObjectRecord, stepsFrom: Steps, limits: TreeLimits): TreeBranch {
  const { depth = Infinity, alike = Infinity } = limits;
  let room = limits.nodes ?? Infinity;
  const seen = new Set([root.uid]);

  const nodeOf = ({ edge, object, record, release }: Step, level: number): TreeNode => {
    if (!record) return { object: refOf(object), release, finalizers: [], findings: [], edge, next: LEAF };
    const node = { ...describe(diagnosis, record), edge };
    if (seen.has(record.uid)) return { ...node, repeated: true, next: LEAF };
    seen.add(record.uid);
    return { ...node, next: branchOf(record, level + 1) };
  };
  const branchOf = (record: ObjectRecord, level: number): TreeBranch => {
    const branch: TreeBranch = { nodes: [], omitted: [] };
    for (const [kind, steps] of grouped(stepsFrom(diagnosis, record), ({ object }) => object.kind)) {
      const shown = steps
        .map((step) => ({ ...step, interest: interestOf(diagnosis, step) }))
        .sort((a, b) => b.interest - a.interest || compareRefs(a.object, b.object))
        .slice(0, level < Math.min(depth, DEEPEST) ? Math.min(alike, room) : 0)
        .sort((a, b) => compareRefs(a.object, b.object));
      room -= shown.length;
      for (const step of shown) branch.nodes.push(nodeOf(step, level));
      if (shown.length < steps.length) branch.omitted.push({ kind, count: steps.length - shown.length });
    }
    return branch;
  };
  return branchOf(root, 0);
}

/** It asks for the facts of its Pods, so observe it and read it again once those have come. It hides nothing. */
export function treeOf(diagnosis: Diagnosis, uid: string, limits: TreeLimits = {}): ObjectTree | undefined {
  const record = diagnosis.graph.object(uid);
  return (
    record && {
      ...describe(diagnosis, record),
      owners: follow(diagnosis, record, up, limits),
      dependents: follow(diagnosis, record, down, limits),
    }
  );
}
