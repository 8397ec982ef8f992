import { controllerUidOf, isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { Client, WatchEvent } from './rule';

export function isGone({ before, after }: WatchEvent, groupKind: string): boolean {
  return !after && before.groupKind === groupKind;
}

/** Its deletion began with this write, whether or not it also ended. */
export function isDeleted({ before, after }: WatchEvent, groupKind: string): boolean {
  return before.groupKind === groupKind && !isTerminating(before) && (!after || isTerminating(after));
}

/** The controller that this write handed the object to, if that is of one of these kinds. */
export function newControllerOf(
  { context }: Client,
  { before, after }: WatchEvent,
  ...groupKinds: string[]
): ObjectRecord | undefined {
  if (!after || after.owners === before.owners) return undefined;
  const uid = controllerUidOf(after);
  const owner = uid === undefined || uid === controllerUidOf(before) ? undefined : context.graph.object(uid);
  return owner && groupKinds.includes(owner.groupKind) ? owner : undefined;
}
