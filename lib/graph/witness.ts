import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';

/** `isTimely`: its watch was live, so it happened just now. `version` is that of the write, where an event gave it. */
export interface Sighting {
  isTimely: boolean;
  version?: string;
}

/** Hears each write to the store, during the write: so note it and return. */
export interface Witness {
  put(before: ObjectRecord | undefined, after: ObjectRecord, isTimely: boolean): void;
  left(last: ObjectRecord, sighting: Sighting): void;
  /** It went out of sight with its kind, and may still exist. */
  forgot(last: ObjectRecord): void;
  lostWatch(groupKind: GroupKind): void;
}
