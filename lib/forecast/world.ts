import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import type { GraphView } from '@/lib/graph/view';
import { factsOf, hasEnded, type PodFacts } from '@/lib/model/facts';
import { FOREGROUND, NAMESPACE_CONTENTS } from '@/lib/model/finalizers';
import type { Cause, Reason } from '@/lib/model/finding';
import {
  API_SERVICE,
  CLAIM,
  CRD,
  definitionNameOf,
  NAMESPACE,
  NODE,
  POD,
  WEBHOOK_CONFIGURATIONS,
} from '@/lib/model/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import { compareText, type Ref } from '@/lib/model/ref';
import { say, type Sentence } from '@/lib/model/sentence';
import type { Judgement } from '@/lib/model/verdict';
import type { Write } from './edit';

/** Keeps Kubernetes from taking a step for as long as the object `by` exists. */
export interface Obstacle {
  by: Ref;
  why: Sentence;
}

/** The Pods that are bound to each Node among the targets, by the Node's UID. Metadata does not tell. */
export type BoundPods = ReadonlyMap<string, readonly ObjectRecord[]>;

const STALLING: readonly Reason[] = [
  'api-service',
  'conversion-webhook',
  'collector-stalled',
  'namespace-controller',
];
const UNCONFIRMED: readonly Reason[] = ['node-unreachable', 'kubelet'];
const OBSTRUCTING_KINDS: readonly string[] = [...WEBHOOK_CONFIGURATIONS, API_SERVICE, NODE];

function obstacleOf({ object, summary, parts }: Cause): Obstacle {
  return { by: object, why: { summary, parts } };
}

/** The graph lists in no promised order, and a forecast must be the same on every replica. */
function inOrder(records: ObjectRecord[]): ObjectRecord[] {
  return records.sort((a, b) => compareText(a.uid, b.uid));
}

function remembered<Key, Value extends object | boolean>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    let value = values.get(key);
    if (value === undefined) values.set(key, (value = compute(key)));
    return value;
  };
}

/** The cluster before the action. Each answer is looked up when first asked for, and shared by all orderings. */
export class World {
  readonly graph: GraphView;
  /** What had to be assumed, by a key that keeps each assumption from being told twice. */
  readonly assumptions = new Map<string, Sentence>();
  private readonly adoptees = new Map<string, ObjectRecord[]>();
  private areNodesReady?: boolean;

  constructor(
    readonly diagnosis: Diagnosis,
    readonly writes: readonly Write[],
    readonly boundPods: BoundPods,
  ) {
    this.graph = diagnosis.graph;
    for (const { target, edit } of writes) {
      for (const { uid } of edit.type === 'update' ? (edit.addOwners ?? []) : []) {
        this.adoptees
          .set(uid, this.adoptees.get(uid) ?? [])
          .get(uid)
          ?.push(target);
      }
    }
  }

  /** Whatever refers to it now, or will once the writes are made. */
  dependents(uid: string): ObjectRecord[] {
    return this.adoptees.has(uid) || this.graph.indexedCount('dependents', uid) > 0
      ? this.referrers(uid)
      : [];
  }

  private readonly referrers = remembered((uid: string) =>
    inOrder([...this.graph.dependents(uid), ...(this.adoptees.get(uid) ?? [])]),
  );

  readonly contents = remembered((namespace: string) => inOrder(this.graph.inNamespace(namespace)));

  readonly instances = remembered((crd: ObjectRecord) => {
    const facts = factsOf(crd, 'crd');
    return facts ? inOrder(this.graph.ofKind(`${facts.kind}.${facts.group}`)) : [];
  });

  /** The Namespace and the CRD that an object cannot outlast. */
  containersOf({ groupKind, namespace }: ObjectRecord): ObjectRecord[] {
    return this.containers(groupKind)(namespace);
  }

  private readonly containers = remembered((groupKind: string) =>
    remembered((namespace: string | undefined) => {
      const info = this.graph.kind(groupKind);
      const definition = info && this.graph.named(CRD, undefined, definitionNameOf(info));
      return [this.graph.named(NAMESPACE, undefined, namespace ?? ''), definition].flatMap(
        (record) => record ?? [],
      );
    }),
  );

  /** The scheduled Pods of a namespace, by the name of each claim that they mount. */
  readonly claimUsers = remembered((namespace: string | undefined) => {
    const users = new Map<string, ObjectRecord[]>();
    for (const pod of inOrder(this.graph.ofKind(POD, namespace))) {
      const facts = this.podFacts(pod);
      for (const claim of facts?.nodeName ? facts.claims : []) {
        users
          .set(claim, users.get(claim) ?? [])
          .get(claim)
          ?.push(pod);
      }
    }
    return users;
  });

  readonly hasTerminatingClaims = remembered((namespace: string | undefined) =>
    this.graph.ofKind(CLAIM, namespace).some(isTerminating),
  );

  readonly refusingUpdate = remembered((record: ObjectRecord) =>
    this.diagnosis.admission(record, 'UPDATE').map(obstacleOf),
  );

  readonly refusingDelete = remembered((record: ObjectRecord) =>
    this.diagnosis.admission(record, 'DELETE').map(obstacleOf),
  );

  private readonly judgements = remembered((finalizer: string) =>
    remembered((record: ObjectRecord) => this.diagnosis.judge(record, finalizer)),
  );

  judge(record: ObjectRecord, finalizer: string): Judgement {
    return this.judgements(finalizer)(record);
  }

  /** The collector remembers for good that it deleted an object in the foreground. */
  wasDeletedInForeground(record: ObjectRecord): boolean {
    if (!isTerminating(record)) return false;
    const changes = this.graph.history(record.uid);
    return (
      record.finalizers.includes(FOREGROUND) ||
      changes.some((change) => change.terminating && change.finalizersRemoved?.includes(FOREGROUND))
    );
  }

  /** Why Kubernetes would not remove a finalizer of its own even with nothing left to wait for. */
  stalling(record: ObjectRecord, finalizer: string): Obstacle[] {
    const causes = this.causesOf(record, finalizer).filter(({ reason }) => STALLING.includes(reason));
    const isNewlyDeleted = finalizer === NAMESPACE_CONTENTS && !isTerminating(record);
    return [...causes.map(obstacleOf), ...(isNewlyDeleted ? this.deadApiServices() : [])];
  }

  /** The Node that will not confirm that a Pod has stopped, if there is one. */
  readonly silentNode = remembered((pod: ObjectRecord): Obstacle[] => {
    if (isTerminating(pod) && !pod.gracePeriodSeconds) return [];
    const overdue = this.causesOf(pod).find(({ reason }) => UNCONFIRMED.includes(reason));
    if (!overdue && this.everyNodeIsReady()) return [];
    const facts = this.podFacts(pod);
    const node = facts?.nodeName ? this.graph.named(NODE, undefined, facts.nodeName) : undefined;
    if (overdue) return [{ ...obstacleOf(overdue), by: node ?? overdue.object }];
    if (!facts || !node || hasEnded(facts) || factsOf(node, 'node')?.ready === 'True') return [];
    return [
      { by: node, why: say`${node} is not ready, so its kubelet cannot confirm that ${pod} has stopped.` },
    ];
  });

  /** The terminating objects that a webhook configuration, an APIService or a Node holds up. */
  obstructedBy(record: ObjectRecord): ObjectRecord[] {
    return OBSTRUCTING_KINDS.includes(record.groupKind) ? this.heldUpBy(record) : [];
  }

  private readonly heldUpBy = remembered((obstacle: ObjectRecord) => {
    const isHeldUp = (record: ObjectRecord): boolean =>
      this.diagnosis
        .waits(record)
        .some((wait) =>
          wait.on === 'cause'
            ? wait.cause.object.uid === obstacle.uid
            : !isTerminating(wait.object) &&
              this.refusingDelete(wait.object).some(({ by }) => by.uid === obstacle.uid),
        );
    return inOrder(this.graph.indexed('terminating').filter(isHeldUp));
  });

  /** It has asked for facts that had not arrived, so a later forecast may know better. */
  get lacksFacts(): boolean {
    return this.assumptions.has('pods');
  }

  podFacts(pod: ObjectRecord): PodFacts | undefined {
    const facts = this.diagnosis.podFacts(pod);
    if (!facts) {
      this.assumptions.set('pods', say`The Nodes and claims of some Pods could not be read.`);
    }
    return facts;
  }

  private causesOf(record: ObjectRecord, finalizer?: string): Cause[] {
    if (!isTerminating(record)) return [];
    return this.diagnosis
      .waits(record)
      .flatMap((wait) => (wait.on === 'cause' && wait.finalizer === finalizer ? [wait.cause] : []));
  }

  /** Then every Pod goes wherever it runs, and its facts need not be fetched. */
  private everyNodeIsReady(): boolean {
    if (!this.graph.isLive(NODE)) {
      this.assumptions.set('nodes', say`Nodes cannot be seen, so every kubelet is taken to be working.`);
    }
    this.areNodesReady ??= this.graph.ofKind(NODE).every((node) => factsOf(node, 'node')?.ready === 'True');
    return this.areNodesReady;
  }

  private deadApiServices(): Obstacle[] {
    return inOrder(this.graph.ofKind(API_SERVICE))
      .filter((service) => factsOf(service, 'api-service')?.available?.status === 'False')
      .map((by) => ({ by, why: say`${by} is unavailable, so no namespace can be proved empty.` }));
  }
}
