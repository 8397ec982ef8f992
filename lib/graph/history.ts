import type { LRUCache } from 'lru-cache';
import { lruOf } from '@/lib/model/lru';
import type { Change, OwnWrite } from '@/lib/model/history/change';
import { JOB_TRACKING } from '@/lib/model/objects/finalizers';
import { isKubernetesGroup, SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import { type GroupKind, groupKindOf, groupOf } from '@/lib/model/objects/ref';
import { releaseKey } from '@/lib/model/relations/helm';
import { GITOPS_KINDS } from '@/lib/model/relations/manages';
import { type Announce, topic } from './topics';

const CHANGES_PER_OBJECT = 40;
const LIVING_OBJECTS = 20_000;
const DEPARTED_OBJECTS = 20_000;
const DEPARTED_WORKLOADS = 2_000;
const REMOVALS_PER_FINALIZER = 20;
const FINALIZERS = 2_000;
const RECURRENCES = 2_000;
/** Deleted as a matter of course, and never all that there is of an installed controller. */
const PASSING_WORKLOADS = ['ReplicaSet', 'Job'];

export function isWorkloadDeparture({ serviceAccount, object }: Change): boolean {
  return serviceAccount !== undefined && !PASSING_WORKLOADS.includes(object.kind);
}

/** That a release or an application was here is evidence which nothing else can give. */
export function isDeployerDeparture({ removed, recordedRelease, object }: Change): boolean {
  return removed === true && (recordedRelease !== undefined || GITOPS_KINDS.includes(groupKindOf(object)));
}

/** Without a namespace it stands for that name in any. A Helm release's is its `releaseKey`. */
export function departureKey(groupKind: GroupKind, namespace: string | undefined, name: string): string {
  return `${groupKind} ${namespace ?? ''}/${name}`;
}

/** Only of what a mark or a binding can name, so that the churn of Pods evicts nothing. */
function departureKeysOf({ removed, recordedRelease, object }: Change): string[] {
  const { namespace, name, apiVersion } = object;
  if (recordedRelease !== undefined)
    return [releaseKey({ namespace: namespace ?? '', name: recordedRelease })];
  const groupKind = groupKindOf(object);
  const canBeNamed = groupKind === SERVICE_ACCOUNT || !isKubernetesGroup(groupOf(apiVersion));
  return removed && canBeNamed
    ? [namespace, undefined].map((scope) => departureKey(groupKind, scope, name))
    : [];
}

export function recurrenceKey({
  object: { kind, namespace = '', name },
  ownersRemoved = [],
}: Change): string {
  return `${kind} ${namespace} ${name} ${ownersRemoved[0]?.uid ?? ''}`;
}

function isSame(a: Change, b: Change): boolean {
  return a.resourceVersion === b.resourceVersion && a.removed === b.removed;
}

/** Leaves out what happens to every Pod: one handover of its status, and the end of its Job's tracking. */
function isContest(change: Change, changes: Change[]): boolean {
  if (change.terminating) return false;
  if (change.ownersRemoved ?? change.finalizersRemoved?.some((name) => name !== JOB_TRACKING)) return true;
  return changes.filter((other) => other.statusTaken).length > 2;
}

/** A bounded memory of what happened to owners, finalizers and deletions. The least recently changed goes first. */
export class History {
  /** Living objects from which an update took something: where losses and fights are looked for. */
  readonly contested = new Set<string>();
  readonly departedWorkloads = this.bounded<Change>(DEPARTED_WORKLOADS, () => topic.departedWorkloads);
  /** The latest removal under each `departureKey`. */
  readonly departures = this.bounded<Change>(DEPARTED_OBJECTS, topic.departure);
  /** The removals of ownerless objects that had one name and one reference, once there are several. */
  readonly recurrences = this.bounded<Change[]>(RECURRENCES, () => topic.recurrences);
  private readonly collections = lruOf<Change>(RECURRENCES);
  private readonly living = this.bounded<Change[]>(LIVING_OBJECTS, topic.history);
  private readonly departed = this.bounded<Change[]>(DEPARTED_OBJECTS, topic.history);
  private readonly removals = this.bounded<Change[]>(FINALIZERS, topic.removals);
  private readonly ownWrites = this.bounded<OwnWrite[]>(LIVING_OBJECTS, topic.history);
  private readonly listeners = new Set<(change: Change) => void>();

  constructor(private readonly announce: Announce) {}

  /** Hears each change as it is observed, but not those given to `restore`. */
  subscribe(listener: (change: Change) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Oldest first. */
  of(uid: string): readonly Change[] {
    return this.living.peek(uid) ?? this.departed.peek(uid) ?? [];
  }

  removalsOf(finalizer: string): readonly Change[] {
    return this.removals.peek(finalizer) ?? [];
  }

  ownWritesTo(uid: string): readonly OwnWrite[] {
    return this.ownWrites.peek(uid) ?? [];
  }

  observe(change: Change): void {
    this.restore(change);
    for (const listener of this.listeners) listener(change);
  }

  /** Takes back a stored change. One that is already known is ignored. */
  restore(change: Change): void {
    const { uid } = change.object;
    const earlier = this.of(uid);
    if (earlier.some((other) => isSame(other, change))) return;
    const changes = [...earlier, change].sort((a, b) => a.at - b.at).slice(-CHANGES_PER_OBJECT);
    if (changes.some((other) => other.removed)) {
      this.living.delete(uid);
      this.departed.set(uid, changes);
      this.forgetContest(uid);
    } else {
      this.living.set(uid, changes);
      if (isContest(change, changes)) {
        this.contested.add(uid);
        this.announce(topic.contested);
      }
    }
    if (change.ownerless) this.noteCollection(change);
    if (isWorkloadDeparture(change)) {
      this.departedWorkloads.set(uid, change);
      this.announce(topic.departedWorkloads);
    }
    for (const key of departureKeysOf(change)) {
      if ((this.departures.peek(key)?.at ?? -Infinity) > change.at) continue;
      this.departures.set(key, change);
      this.announce(topic.departure(key));
    }
    for (const finalizer of change.terminating ? (change.finalizersRemoved ?? []) : []) {
      this.removals.set(finalizer, [...this.removalsOf(finalizer), change].slice(-REMOVALS_PER_FINALIZER));
      this.announce(topic.removals(finalizer));
    }
    this.announce(topic.history(uid));
  }

  /** May come before or after the change that it explains. */
  noteOwnWrite(write: OwnWrite): void {
    this.ownWrites.set(write.uid, [...this.ownWritesTo(write.uid), write].slice(-CHANGES_PER_OBJECT));
    this.announce(topic.history(write.uid));
  }

  private noteCollection(change: Change): void {
    const key = recurrenceKey(change);
    const earlier = this.recurrences.peek(key) ?? [this.collections.peek(key) ?? []].flat();
    if (earlier.length === 0) this.collections.set(key, change);
    else {
      this.recurrences.set(key, [...earlier, change].slice(-CHANGES_PER_OBJECT));
      this.announce(topic.recurrences);
    }
  }

  private forgetContest(uid: string): void {
    if (this.contested.delete(uid)) this.announce(topic.contested);
  }

  private bounded<Value extends object>(
    max: number,
    topicOf: (key: string) => string,
  ): LRUCache<string, Value> {
    return lruOf<Value>(max, {
      disposeAfter: (_, key, reason) => {
        if (reason !== 'evict') return;
        if (!this.living.has(key)) this.forgetContest(key);
        this.announce(topicOf(key));
      },
    });
  }
}
