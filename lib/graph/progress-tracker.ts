import { CRD, NAMESPACE } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { type GroupKind, type Ref, refOf } from '@/lib/model/objects/ref';
import type { Records } from './records';
import { type Announce, topic } from './topics';

/** How long an arrival is remembered, which must exceed any wait for other kinds' watches to catch up. */
const RECENT_MS = 15_000;

/** What has happened under an object since its deletion began. */
export interface DeletionProgress {
  /** When something that it waits for last changed or went. */
  progressedAt: number;
  /** Dependents that were created after its deletion began. */
  newcomers?: { count: number; last: Ref; at: number; manager?: string };
}

/** When things last moved, which tells slow from stalled, and a watch that lags from an object that is missing. */
export class ProgressTracker {
  /** By the UID of an owner that is terminating or gone, or of a terminating Namespace or CRD. */
  readonly byUid = new Map<string, DeletionProgress>();
  /** By UID for an arrival or new owners, and by name topic for a Namespace's departure. Oldest first. */
  readonly recent = new Map<string, number>();
  readonly lastRemovals = new Map<GroupKind, number>();
  /** By kind: the UIDs that arrived while its watch was catching up. */
  private readonly latecomers = new Map<GroupKind, Set<string>>();

  constructor(
    private readonly records: Records,
    private readonly announce: Announce,
    private readonly definitionName: (groupKind: GroupKind) => string,
  ) {}

  /** Call after the records have changed. */
  note(before: ObjectRecord | undefined, after: ObjectRecord | undefined, at: number): void {
    if (after && (!before || before.owners.length !== after.owners.length)) this.touch(after.uid, at);
    if (after && !before) this.noteNewcomer(after, at);
    if (!before || (after && !movedTowardsGone(before, after))) return;
    for (const uid of this.waitersOn(before)) this.advance(uid, { progressedAt: at });
    if (after) return;
    this.lastRemovals.set(before.groupKind, at);
    if (before.groupKind === NAMESPACE) this.touch(topic.named(NAMESPACE, undefined, before.name), at);
  }

  /** Kinds come back from a gap one by one, so such an arrival counts from when its kind is live again. */
  noteLatecomer({ groupKind, uid }: ObjectRecord): void {
    this.latecomers.set(groupKind, (this.latecomers.get(groupKind) ?? new Set<string>()).add(uid));
  }

  noteLive(groupKind: GroupKind, at: number): void {
    for (const uid of this.latecomers.get(groupKind) ?? []) this.touch(uid, at);
    this.latecomers.delete(groupKind);
  }

  /** Call for every removal, observed or inferred. */
  release(record: ObjectRecord): void {
    this.latecomers.get(record.groupKind)?.delete(record.uid);
    const dependents = this.records.index('dependents');
    for (const { uid } of [record, ...record.owners]) {
      if (!this.records.byUid.has(uid) && !dependents.has(uid)) this.byUid.delete(uid);
    }
  }

  private waitersOn(record: ObjectRecord): string[] {
    const containers = [
      record.namespace === undefined ? undefined : this.records.named(NAMESPACE, undefined, record.namespace),
      this.records.named(CRD, undefined, this.definitionName(record.groupKind)),
    ];
    const isLeaving = (uid: string): boolean => {
      const owner = this.records.byUid.get(uid);
      return owner ? isTerminating(owner) : this.records.index('dependents').has(uid);
    };
    return [
      ...record.owners.map(({ uid }) => uid).filter(isLeaving),
      ...containers.flatMap((container) => (container && isTerminating(container) ? [container.uid] : [])),
    ];
  }

  private noteNewcomer(record: ObjectRecord, at: number): void {
    for (const { uid, blockOwnerDeletion } of record.owners) {
      const deletedAt = this.records.byUid.get(uid)?.deletedAt;
      if (!blockOwnerDeletion || deletedAt === undefined || record.createdAt <= deletedAt) continue;
      const count = (this.byUid.get(uid)?.newcomers?.count ?? 0) + 1;
      this.advance(uid, {
        progressedAt: at,
        newcomers: { count, last: refOf(record), at, manager: record.managers[0]?.name },
      });
    }
  }

  private advance(uid: string, deletionProgress: DeletionProgress): void {
    this.byUid.set(uid, { ...this.byUid.get(uid), ...deletionProgress });
    this.announce(topic.deletionProgress(uid));
  }

  private touch(key: string, at: number): void {
    this.recent.delete(key);
    this.recent.set(key, at);
    for (const [oldest, then] of this.recent) {
      if (then > at - RECENT_MS) break;
      this.recent.delete(oldest);
    }
  }
}

function movedTowardsGone(before: ObjectRecord, after: ObjectRecord): boolean {
  const blocking = ({ owners }: ObjectRecord): number =>
    owners.filter((owner) => owner.blockOwnerDeletion).length;
  return (
    before.deletedAt !== after.deletedAt ||
    before.owners.length > after.owners.length ||
    blocking(before) > blocking(after)
  );
}
