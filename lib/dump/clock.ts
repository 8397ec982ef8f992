import { fields, items, type Json, time } from '@/lib/kube/connect/json';
import { deletionBegan, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';

/**
 * The newest moment that an object shows to have passed. It reads only fields that never lie in the future,
 * unlike a certificate's expiry or the end of a grace period.
 */
export function newestTimeIn(object: Json, record: ObjectRecord): number {
  const conditions = items(fields(object.status).conditions);
  const stamps = [
    object.lastTimestamp,
    object.eventTime,
    fields(object.series).lastObservedTime,
    record.facts?.type === 'lease' && fields(object.spec).renewTime,
    ...conditions.flatMap((entry) => [
      entry.lastTransitionTime,
      entry.lastUpdateTime,
      entry.lastHeartbeatTime,
    ]),
  ];
  return [
    ...stamps.map(time),
    ...record.managers.map(({ at }) => at),
    isTerminating(record) ? deletionBegan(record) : undefined,
  ].reduce<number>((newest, at) => Math.max(newest, at ?? 0), record.createdAt);
}
