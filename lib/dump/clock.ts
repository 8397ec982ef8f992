import { fields, items, type Json, time } from '@/lib/kube/connect/json';
import { factsOf } from '@/lib/model/objects/facts';
import { deletionBegan, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';

/** The control plane and the kubelets renew their Leases here every few seconds, whatever else has stopped. */
const BEATING_NAMESPACES = ['kube-system', 'kube-node-lease'];
/** A heartbeat that is this far behind another timestamp had stopped, or was saved long before the rest. */
const LONGEST_PAUSE_MS = 5 * 60_000;

/** When saved objects were saved, as far as they show it. */
export class Clock {
  /** The newest moment that an object shows to have passed. */
  newest = 0;
  private lastBeat = -Infinity;

  /** Without a heartbeat, any time may have passed since `newest`: the last thing to happen may be a deletion. */
  get isDated(): boolean {
    return this.newest - this.lastBeat <= LONGEST_PAUSE_MS;
  }

  /** Saving takes time, so a Lease that was held at the last heartbeat must not lapse by the time of a later file. */
  caughtUp(record: ObjectRecord): ObjectRecord {
    const facts = factsOf(record, 'lease');
    if (facts?.renewedAt === undefined || this.lastBeat === -Infinity) return record;
    const isHeld = facts.renewedAt + (facts.durationSeconds ?? 0) * 1000 > this.lastBeat;
    return isHeld && facts.holder ? { ...record, facts: { ...facts, renewedAt: this.newest } } : record;
  }

  /** It reads only fields that never lie in the future, unlike a certificate's expiry or the end of a grace period. */
  add(object: Json, record: ObjectRecord): void {
    const renewedAt = record.facts?.type === 'lease' ? time(fields(object.spec).renewTime) : undefined;
    const stamps = [
      object.lastTimestamp,
      object.eventTime,
      fields(object.series).lastObservedTime,
      ...items(fields(object.status).conditions).flatMap((entry) => [
        entry.lastTransitionTime,
        entry.lastUpdateTime,
        entry.lastHeartbeatTime,
      ]),
    ];
    this.newest = [
      ...stamps.map(time),
      ...record.managers.map(({ at }) => at),
      renewedAt,
      record.createdAt,
      isTerminating(record) ? deletionBegan(record) : undefined,
    ].reduce<number>((newest, at) => Math.max(newest, at ?? 0), this.newest);
    if (renewedAt !== undefined && BEATING_NAMESPACES.includes(record.namespace ?? ''))
      this.lastBeat = Math.max(this.lastBeat, renewedAt);
  }
}
