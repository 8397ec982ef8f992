import type { Propagation } from '@/lib/model/action';
import { CRD_CLEANUP, FOREGROUND, isPolicyFinalizer, POLICY_FINALIZERS } from '@/lib/model/finalizers';
import { CLAIM, CRD, POD } from '@/lib/model/kinds';
import { finalizersOf, isTerminating, type ObjectRecord, type OwnerReference } from '@/lib/model/record';
import { Scheduler, type Task } from './scheduler';
import type { Subject } from './subject';
import type { Obstacle, World } from './world';

/** How Kubernetes' controllers answer what the API server does. */
export interface Controllers {
  /** It began terminating, or changed while terminating. */
  onTerminating(simulation: Simulation, subject: Subject): void;
  onOwnersChanged(simulation: Simulation, subject: Subject, before: readonly OwnerReference[]): void;
  onGone(simulation: Simulation, subject: Subject): void;
}

/** The API server's part in one ordering: what a delete or an update does to an object, and when it goes. */
export class Simulation {
  readonly subjects = new Map<string, Subject>();
  readonly scheduler: Scheduler;
  /** Whether outside controllers that are alive remove their finalizers. */
  liveControllersAct = false;
  /** The namespaces in which a claim has been deleted. */
  private readonly claimsDeletedIn = new Set<string | undefined>();
  /** Steps to try again once the object with this UID is gone. */
  private readonly parked = new Map<string, Task[]>();

  constructor(
    readonly world: World,
    private readonly controllers: Controllers,
    seed: number,
  ) {
    this.scheduler = new Scheduler(seed);
  }

  of(record: ObjectRecord): Subject {
    let subject = this.subjects.get(record.uid);
    if (!subject) {
      subject = {
        record,
        delay: this.scheduler.drawDelay(),
        owners: record.owners,
        finalizers: finalizersOf(record),
        fate: isTerminating(record) ? 'stuck' : 'stays',
        involved: false,
        deletingDependents: this.world.wasDeletedInForeground(record),
        waits: undefined,
        obstacle: undefined,
      };
      this.subjects.set(record.uid, subject);
    }
    return subject;
  }

  find(uid: string): Subject | undefined {
    const known = this.subjects.get(uid);
    const record = known ? undefined : this.world.graph.object(uid);
    return record ? this.of(record) : known;
  }

  later(subject: Subject, task: Task): void {
    this.scheduler.add(task, subject.delay);
  }

  /** Brings an object into the forecast. If it is terminating already, its deletion is played on from here. */
  involve(subject: Subject): void {
    if (subject.involved) return;
    subject.involved = true;
    if (subject.fate === 'stuck') this.controllers.onTerminating(this, subject);
  }

  /** Takes the step now or, if one of the obstacles still stands, tries again when that has gone. */
  unless(obstacles: readonly Obstacle[], subject: Subject, step: Task): void {
    const obstacle = obstacles.find(({ by }) => this.subjects.get(by.uid)?.fate !== 'gone');
    subject.obstacle = obstacle;
    if (obstacle) {
      const retries = this.parked.get(obstacle.by.uid) ?? [];
      retries.push(() => this.unless(obstacles, subject, step));
      this.parked.set(obstacle.by.uid, retries);
    } else step();
  }

  /** Without a policy, the object's own `orphan` or `foregroundDeletion` finalizer decides. */
  delete(subject: Subject, policy?: Propagation): void {
    if (subject.fate === 'gone') return;
    const { record } = subject;
    const isInGrace = record.groupKind === POD && (record.gracePeriodSeconds ?? 0) > 0;
    if (record.groupKind === CRD && subject.fate === 'stays') {
      subject.finalizers = [...subject.finalizers, CRD_CLEANUP];
    } else if (policy && !isInGrace) {
      const others = subject.finalizers.filter((name) => !isPolicyFinalizer(name));
      subject.finalizers = [...others, ...POLICY_FINALIZERS[policy]];
    }
    if (record.groupKind === CLAIM) this.claimsDeletedIn.add(record.namespace);
    subject.fate = 'stuck';
    subject.deletingDependents ||= subject.finalizers.includes(FOREGROUND);
    this.setFinalizers(subject, subject.finalizers);
  }

  setFinalizers(subject: Subject, finalizers: readonly string[]): void {
    subject.finalizers = finalizers;
    subject.involved = true;
    this.removeIfFree(subject);
    if (subject.fate === 'stuck') this.controllers.onTerminating(this, subject);
  }

  removeIfFree(subject: Subject): void {
    if (subject.fate !== 'stuck' || subject.finalizers.length > 0) return;
    const { record } = subject;
    const obstacles = record.groupKind === POD ? this.world.silentNode(record) : [];
    this.unless(obstacles, subject, () => this.remove(subject));
  }

  setOwners(subject: Subject, owners: readonly OwnerReference[]): void {
    if (subject.fate === 'gone') return;
    const before = subject.owners;
    subject.owners = owners;
    this.involve(subject);
    this.controllers.onOwnersChanged(this, subject, before);
  }

  /** The claims that a Pod mounts. Its facts are asked for only where a claim could be waiting. */
  claimsHeldBy(pod: ObjectRecord): ObjectRecord[] {
    const { world } = this;
    if (!this.claimsDeletedIn.has(pod.namespace) && !world.hasTerminatingClaims(pod.namespace)) return [];
    const facts = world.podFacts(pod);
    const names = facts?.nodeName ? facts.claims : [];
    return names.flatMap((name) => world.graph.named(CLAIM, pod.namespace, name) ?? []);
  }

  private remove(subject: Subject): void {
    if (subject.fate === 'gone') return;
    subject.fate = 'gone';
    for (const retry of this.parked.get(subject.record.uid) ?? []) this.scheduler.add(retry);
    this.controllers.onGone(this, subject);
  }
}
