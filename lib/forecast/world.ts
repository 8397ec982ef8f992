import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { waitsOf } from '@/lib/diagnosis/waits/waits';
import { type Context, memoized } from '@/lib/graph/context';
import { gathered } from '@/lib/graph/gathered';
import { isKubernetesGroup } from '@/lib/model/objects/kinds';
import { finalizersOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareText, groupKindOf, groupOf } from '@/lib/model/objects/ref';
import { say, type Sentence } from '@/lib/model/text/sentence';
import { type FactsWant, wantKey } from '@/lib/model/source/source';
import { ADMISSION_KINDS, mayMeet } from '@/lib/rules/requests/admission';
import type { Reconciler } from '@/lib/rules/rule';
import { guardOf, RECONCILERS } from '@/lib/rules/rules';
import type { Write } from '@/lib/model/actions/edit';

/** The Pods that are bound to each Node, by the Node's UID. Metadata does not tell. */
type BoundPods = ReadonlyMap<string, readonly ObjectRecord[]>;

/** Writes that are made together, once Kubernetes has settled after those before. */
export interface Round {
  writes: readonly Write[];
  /** The finalizers that their own controllers get to finish. */
  entrusted?: readonly { uid: string; finalizer: string }[];
  /** The UIDs of the deletions that it is for. It is dropped once they have all finished. */
  serves?: readonly string[];
}

/** What a forecast plays: one action, or the steps of a runbook. */
export interface Course {
  /** Deletions that are played on from where they stand, and dependents that the collector may be about to take. */
  underWay?: readonly ObjectRecord[];
  rounds: readonly Round[];
}

interface ReconcileRequest {
  reconciler: Reconciler;
  record: ObjectRecord;
}

/** The graph lists in no promised order, and a forecast must be the same on every replica. */
export function byUid(records: ObjectRecord[]): ObjectRecord[] {
  return records.sort((a, b) => compareText(a.uid, b.uid));
}

/** The UIDs of all that an object waits for. A policy that denies is known only by name, so its kind stands for it. */
function awaitedBy(context: Context, record: ObjectRecord): string[] {
  const guarded = finalizersOf(record).flatMap(
    (finalizer) => guardOf(record, finalizer)?.awaited(context, record) ?? [],
  );
  const waits = [record, ...guarded.filter((other) => !isTerminating(other))].flatMap(({ uid }) =>
    waitsOf(context, uid),
  );
  return [
    ...guarded.map(({ uid }) => uid),
    ...waits.flatMap((wait) => {
      if (wait.on === 'object') return wait.object.uid;
      const { reason, object } = wait.cause;
      return reason === 'admission-denied' && !ADMISSION_KINDS.includes(groupKindOf(object))
        ? ADMISSION_KINDS
        : object.uid;
    }),
  ];
}

const awaiting = gathered('terminatingShards', (context, record) => ({
  record,
  keys: [...new Set(awaitedBy(context, record))],
}));

/** Does in steps most of the work of making a `World`. */
export const prepareWorld = awaiting.prepare;

const allWaiters = memoized((context): Map<string, ObjectRecord[]> => {
  const waiters = new Map<string, ObjectRecord[]>();
  for (const { record, keys } of awaiting.all(context)) {
    for (const key of keys) {
      const others = waiters.get(key);
      if (others) others.push(record);
      else waiters.set(key, [record]);
    }
  }
  for (const records of waiters.values()) byUid(records);
  return waiters;
});

/** An action and the cluster before it: what all the orderings of one forecast share. */
export class World {
  readonly before: Context;
  readonly writes: readonly Write[];
  /** What had to be taken on trust, by its words. */
  readonly assumptions = new Map<string, Sentence>();
  /** Why a controller deletes an object that nothing in the action points to, by its UID. */
  readonly warnings = new Map<string, Sentence>();
  /** The Nodes that go, of which `boundPods` does not tell. By UID. */
  readonly unlistedNodes = new Map<string, ObjectRecord>();
  private readonly backlogs = new Map<string, ReconcileRequest[]>();
  private readonly waiters: ReadonlyMap<string, readonly ObjectRecord[]>;
  private readonly factsAtFirst: Set<string>;

  constructor(
    readonly diagnosis: Diagnosis,
    readonly course: Course,
    private readonly boundPods: BoundPods = new Map(),
  ) {
    this.writes = course.rounds.flatMap(({ writes }) => writes);
    this.before = diagnosis.context;
    this.waiters = allWaiters(this.before);
    this.factsAtFirst = new Set(
      this.wantedFacts()
        .filter((want) => this.before.graph.facts(want))
        .map(wantKey),
    );
  }

  /** What some orderings had to do without, even if it has arrived since. With it, a later forecast may know better. */
  lackedFacts(): FactsWant[] {
    return this.wantedFacts().filter((want) => !this.factsAtFirst.has(wantKey(want)));
  }

  assume(assumption: Sentence): void {
    this.assumptions.set(assumption.summary, assumption);
  }

  /** What was terminating already, and waiting for the object with this UID or for a policy of this kind. */
  waitersOf(key: string): readonly ObjectRecord[] {
    return this.waiters.get(key) ?? [];
  }

  /** The new owners whose controller is not Kubernetes' own. Only a controller's reference makes an object theirs. */
  handedOver(): ObjectRecord[] {
    const references = this.writes
      .flatMap(({ edit }) => (edit.type === 'update' ? (edit.addOwners ?? []) : []))
      .filter(({ apiVersion, controller }) => controller && !isKubernetesGroup(groupOf(apiVersion)));
    return [...new Set(references.map(({ uid }) => uid))].flatMap(
      (uid) => this.before.graph.object(uid) ?? [],
    );
  }

  podsOn(node: ObjectRecord): ObjectRecord[] {
    const pods = this.boundPods.get(node.uid);
    if (!pods) this.unlistedNodes.set(node.uid, node);
    return [...(pods ?? [])];
  }

  /** What controllers may have been asking of this webhook configuration or policy in vain. */
  backlogBehind(admitter: ObjectRecord): ReconcileRequest[] {
    let backlog = this.backlogs.get(admitter.uid);
    if (backlog) return backlog;
    const { before } = this;
    const isHeldBack = (record: ObjectRecord): boolean =>
      [record, ...before.graph.dependents(record.uid)].some((other) => mayMeet(before, other, admitter));
    backlog = RECONCILERS.flatMap((reconciler) =>
      byUid((reconciler.backlog?.(before) ?? []).filter(isHeldBack)).map((record) => ({
        reconciler,
        record,
      })),
    );
    this.backlogs.set(admitter.uid, backlog);
    this.assume(
      say`Any deletion that ${admitter} has been refusing goes ahead. Those by another client, a rollout, an eviction or a Job are not listed.`,
    );
    return backlog;
  }

  private wantedFacts(): FactsWant[] {
    return this.diagnosis.wants().filter((want) => want.type === 'facts');
  }
}
