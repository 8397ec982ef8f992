import type { Context } from '@/lib/graph/context';
import type { Propagation } from '@/lib/model/actions/action';
import type { Facts } from '@/lib/model/objects/facts';
import type { Cause } from '@/lib/model/diagnosis/finding';
import type { ObjectRecord, Terminating } from '@/lib/model/objects/record';
import type { GroupKind, Ref } from '@/lib/model/objects/ref';
import type { Sentence } from '@/lib/model/text/sentence';
import type { Wait } from './wait';

/** A finalizer whose controller lets go once certain objects have. Diagnosis and forecast both go by `awaited`. */
export interface Guard {
  handles(holder: { groupKind: GroupKind }, finalizer: string): boolean;
  /** Where that depends on more of the holder than its kind. */
  applies?(holder: ObjectRecord, finalizer: string): boolean;
  /** The objects that must go, or let go, first. In no order. */
  awaited(context: Context, holder: ObjectRecord): ObjectRecord[];
  /** The kinds that it awaits: in a gap in one, nothing awaited proves nothing. Empty only if `explain` names the gaps. */
  awaitedKinds: readonly GroupKind[];
  /** What stops its controller even with nothing to await. */
  obstacles?(context: Context, holder: Terminating): Cause[];
  /** What its controller does to the awaited objects, if it does more than wait. */
  work?(client: Client, holder: Terminating, awaited: ObjectRecord[]): void;
  /** The waits that diagnosis shows beside the obstacles. `awaited` is sorted. */
  explain(context: Context, holder: Terminating, awaited: ObjectRecord[], finalizer: string): Wait[];
  /** Why the finalizer must not be removed by hand while these are awaited, if there is more to say than that. */
  ifForced?(awaited: ObjectRecord[]): Sentence;
  /** Its controller is not Kubernetes' own, so a forecast has it work only once it is known to be there. */
  isOutside?: boolean;
  /** It protects nothing, so it may be removed while it waits, to keep the rest. */
  mayBeForced?: boolean;
  /** The subresource through which its controller removes it. */
  subresource?: string;
}

/** One write, as a controller's watch shows it. */
export interface WatchEvent {
  before: ObjectRecord;
  /** Absent once it is gone. */
  after?: ObjectRecord;
}

/** The part of one of Kubernetes' controllers that gets objects deleted. */
export interface Reconciler {
  /** The objects to reconcile after a write. It hears every write, so it must be quick to say none. */
  watch(client: Client, event: WatchEvent): readonly (ObjectRecord | undefined)[];
  reconcile(client: Client, record: ObjectRecord): void;
  /** The objects that it may have been trying to reconcile all along, in vain if a webhook refuses it. */
  backlog?(context: Context): readonly ObjectRecord[];
}

export interface DeleteOptions {
  /** Without one, the object's own `orphan` or `foregroundDeletion` finalizer decides. */
  propagation?: Propagation;
  /** With no grace period. */
  force?: boolean;
  /** Straight to storage, so that no webhook or policy has a say. */
  skipsAdmission?: boolean;
  /** For the plan to warn with, where nothing that the user asked for suggests this deletion. */
  warning?: Sentence;
}

/** What a rule can do in one ordering of a forecast. A request that is refused is tried again once it might pass. */
export interface Client {
  /** The cluster as it stands in this ordering. */
  readonly context: Context;
  /** The cluster before the action. */
  readonly before: Context;
  delete(record: ObjectRecord, options?: DeleteOptions): void;
  /** False if it was refused. */
  setOwners(record: ObjectRecord, owners: ObjectRecord['owners']): boolean;
  /** A change of status, which the forecast does not list. */
  setFacts(record: ObjectRecord, facts: Facts): void;
  enqueue(reconciler: Reconciler, record: ObjectRecord): void;
  /** A step of its own, which races with the rest. It gets the object as it is by then, unless that is gone. */
  later(record: ObjectRecord, step: (current: ObjectRecord) => void): void;
  /** As `later`, for a controller outside Kubernetes: the step is taken only in the forecast's `afterwards`. */
  afterwards(record: ObjectRecord, step: (current: ObjectRecord) => void): void;
  /** Repeats the present step once that object has changed. */
  retryAfter(object: Ref): void;
  /** Brings an object into the forecast. If it is terminating already, its deletion is played on from here. */
  reach(record: ObjectRecord): void;
  /** For what cannot be foretold. The answer differs between orderings, so what hangs on it comes out uncertain. */
  maybe(): boolean;
  /** As `maybe`, for a choice of `count` among equals. */
  choose(candidates: readonly ObjectRecord[], count: number): ObjectRecord[];
  /** Whether the object has been seen terminating with this finalizer. */
  hasHeld(record: ObjectRecord, finalizer: string): boolean;
  /** The Pods that are bound to a Node, which their metadata does not tell. */
  podsOn(node: ObjectRecord): ObjectRecord[];
  /** Tells the user of something that the forecast had to take on trust. */
  assume(assumption: Sentence): void;
}
