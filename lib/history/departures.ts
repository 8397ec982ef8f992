import { isDeepStrictEqual } from 'node:util';
import type { Sighting, Witness } from '@/lib/graph/witness';
import { lruOf } from '@/lib/model/lru';
import type { Deletion, EarlierState, Moment } from '@/lib/model/history/deletion';
import { FOREGROUND } from '@/lib/model/objects/finalizers';
import {
  deletionBegan,
  finalizersOf,
  isHeldBy,
  isTerminating,
  type ObjectRecord,
} from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import { keysOf } from './leaders';
import { Prompts } from './prompts';

/** Owners that went earlier are looked up in storage. */
const RECENT = { milliseconds: 5 * 60_000, count: 20_000 };
const ARRIVALS = 50_000;
/** While storage is failing. */
const MAX_WAITING = 100_000;
/** A watch that freezes is noticed within this long. */
const SILENCE_MS = 30_000;
/** Kubernetes' timestamps have whole seconds. */
const SECOND = 999;

/** A deletion as it is observed. Its origin is worked out once other kinds' watches have had time to catch up. */
export interface Departure extends Omit<Deletion, 'origin'>, Partial<Pick<Deletion, 'origin'>> {
  parent?: Departure;
  /** As they were when the deletion began. The collector may strip some before it ends. */
  firstOwners?: ObjectRecord['owners'];
  /** It was seen to be created. */
  wasSeenWhole?: boolean;
  /** It went out of sight with its kind, which is a deletion only if that kind's CRD went. */
  isForgotten?: boolean;
  /** It has gone, and is stored as such. */
  isFiled?: boolean;
}

/** That a deletion began or ended. `heardAt` is by `performance.now`. */
export interface News {
  departure: Departure;
  heardAt: number;
  isTimely: boolean;
}

function isSame<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a === b || isDeepStrictEqual(a, b);
}

export function hasSameOwnership(a: ObjectRecord, b: ObjectRecord): boolean {
  return isSame(a.owners, b.owners) && isSame(finalizersOf(a), finalizersOf(b));
}

/** Notes when each deletion begins and ends, and what each change to owners or finalizers replaced. */
export class Departures implements Witness {
  /** These three wait to be stored, oldest first. */
  readonly news: News[] = [];
  readonly states: EarlierState[] = [];
  /** The UIDs of objects that dropped out of a list and came back. */
  readonly returned: string[] = [];
  /** Something could not be kept, so that the history has a gap. */
  hasOverflowed = false;
  readonly prompts = new Prompts();
  readonly underWay = new Map<string, Departure>();
  /** By UID, in the order in which they went. */
  readonly recent = new Map<string, Departure>();
  private readonly byKey = new Map<string, Departure>();
  private readonly arrivals = lruOf<number>(ARRIVALS);
  private readonly heardAt = new Map<GroupKind, number>();
  private readonly lostAt = new Map<GroupKind, number>();
  private lastHeardAt = 0;

  constructor(readonly now: () => number) {}

  of(uid: string): Departure | undefined {
    return this.underWay.get(uid) ?? this.recent.get(uid);
  }

  /** The latest that has this among its `keysOf`. */
  under(key: string): Departure | undefined {
    return this.byKey.get(key);
  }

  /** To the millisecond, if it was seen to happen. */
  createdAt({ uid, createdAt }: ObjectRecord): number {
    return createdAt + (this.arrivals.peek(uid) ?? 0);
  }

  put(before: ObjectRecord | undefined, after: ObjectRecord, isTimely: boolean): void {
    const moment = this.momentOf(after, { isTimely, version: isTimely ? after.resourceVersion : undefined });
    if (!before) this.arrive(after, moment);
    else {
      if (isTimely) this.prompts.note(before, after, moment);
      if (!hasSameOwnership(before, after)) this.noteState(before, after, moment);
    }
    if (!isTerminating(after)) return;
    const stamped = deletionBegan(after);
    const began = isTimely && before ? moment : { earliest: stamped, at: stamped + SECOND };
    const known = this.underWay.get(after.uid);
    const departure = known ?? this.begin(after, began);
    departure.record = after;
    if (isHeldBy(after, FOREGROUND)) departure.waitsSince ??= known ? moment : began;
    if (known) return;
    this.underWay.set(after.uid, departure);
    this.tell(departure, isTimely);
  }

  left(last: ObjectRecord, sighting: Sighting): void {
    const gone = this.momentOf(last, sighting);
    const departure = this.underWay.get(last.uid) ?? this.begin(last, gone);
    departure.gone = gone;
    departure.record = { ...last, createdAt: this.createdAt(last) };
    this.underWay.delete(last.uid);
    this.arrivals.delete(last.uid);
    this.recent.set(last.uid, departure);
    this.tell(departure, sighting.isTimely);
  }

  forgot(last: ObjectRecord): void {
    this.left(last, { isTimely: false });
    const departure = this.recent.get(last.uid);
    if (departure) departure.isForgotten = true;
  }

  lostWatch(groupKind: GroupKind): void {
    this.lostAt.set(groupKind, this.lastLive(groupKind));
  }

  /** `exists` finds those that went out of sight without going, as when a right is revoked. */
  tidy(exists: (uid: string) => boolean): void {
    const expiry = this.now() - RECENT.milliseconds;
    for (const [uid, departure] of this.recent) {
      if (this.recent.size <= RECENT.count && (departure.gone?.at ?? 0) > expiry) break;
      // The past and its dependents still need it.
      if (!departure.isFiled && !departure.isForgotten && this.recent.size <= MAX_WAITING) break;
      this.drop(this.recent, uid);
    }
    for (const uid of this.underWay.keys()) if (!exists(uid)) this.drop(this.underWay, uid);
  }

  private drop(from: Map<string, Departure>, uid: string): void {
    const departure = from.get(uid);
    from.delete(uid);
    for (const key of departure ? keysOf(departure.record) : [])
      if (this.byKey.get(key) === departure) this.byKey.delete(key);
  }

  private lastLive(groupKind: GroupKind): number {
    return Math.max(this.heardAt.get(groupKind) ?? 0, (this.lastHeardAt || this.now()) - SILENCE_MS);
  }

  private momentOf({ groupKind, createdAt }: ObjectRecord, sighting: Sighting): Moment {
    const at = Math.round(this.now());
    const version = Number(sighting.version) || undefined;
    if (sighting.isTimely) {
      this.heardAt.set(groupKind, (this.lastHeardAt = at));
      return { at, version };
    }
    const lost = Math.min(this.lostAt.get(groupKind) ?? at, this.lastLive(groupKind));
    return { at, version, earliest: Math.round(Math.min(at, Math.max(createdAt, lost))) };
  }

  private arrive({ uid, createdAt }: ObjectRecord, { at, earliest }: Moment): void {
    if (earliest === undefined) this.arrivals.set(uid, Math.min(Math.max(at - createdAt, 0), SECOND));
    const gone = this.recent.get(uid);
    if (!gone) return;
    gone.gone = undefined;
    this.drop(this.recent, uid);
    this.returned.push(uid);
  }

  private begin(record: ObjectRecord, began: Moment): Departure {
    const departure = {
      record,
      began,
      firstOwners: record.owners,
      wasSeenWhole: this.arrivals.has(record.uid),
    };
    for (const key of keysOf(record)) this.byKey.set(key, departure);
    return departure;
  }

  private noteState(before: ObjectRecord, { resourceVersion }: ObjectRecord, { at }: Moment): void {
    const [owners, finalizers] = [before.owners, finalizersOf(before)];
    this.keep(this.states, { object: before, resourceVersion, until: at, owners, finalizers });
  }

  private tell(departure: Departure, isTimely: boolean): void {
    this.keep(this.news, { departure, heardAt: performance.now(), isTimely });
  }

  private keep<Item>(waiting: Item[], item: Item): void {
    if (waiting.length < MAX_WAITING) waiting.push(item);
    else this.hasOverflowed = true;
  }
}
