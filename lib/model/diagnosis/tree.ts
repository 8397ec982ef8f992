import type { Verdict } from '@/lib/model/controllers/verdict';
import type { Ref } from '@/lib/model/objects/ref';
import type { ReferenceState } from './detail';
import type { FindingType } from './finding';

/** What joins a node to the one that lists it. */
export type TreeEdge =
  | { relation: 'owns'; controller: boolean; blockOwnerDeletion: boolean; state: ReferenceState }
  | { relation: 'manages'; tool: string };

export interface TreeObject {
  /** A manager that is not in sight has no UID. */
  object: Ref;
  /** For the record of a Helm release: that release's name. */
  release?: string;
  /** Absent if the object is not in sight. */
  createdAt?: string;
  /** "2/3 ready", "CrashLoopBackOff". */
  status?: string;
  deletion?: 'deleting' | 'stuck';
  finalizers: { name: string; verdict: Verdict }[];
  findings: FindingType[];
}

export interface TreeBranch {
  nodes: TreeNode[];
  /** How many more of each kind there are. */
  omitted: { kind: string; count: number }[];
}

export interface TreeNode extends TreeObject {
  edge: TreeEdge;
  /** It stands earlier in the tree, and is followed only there. */
  repeated?: true;
  /** One step further from the root: its owners among owners, and its dependents among dependents. */
  next: TreeBranch;
}

/** An object with what owns or manages it, and with what it owns or manages. */
export interface ObjectTree extends TreeObject {
  owners: TreeBranch;
  dependents: TreeBranch;
}
