import type { Change } from '@/lib/model/history/change';
import type { KindCoverage } from './coverage';
import type { Hold } from '@/lib/model/diagnosis/hold';
import type { Discovery } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind, Ref } from '@/lib/model/objects/ref';
import type { Connection } from './connection';

/** The facts of one on-demand or custom kind in one namespace, kept up to date for as long as they are wanted. */
export interface FactsWant {
  type: 'facts';
  groupKind: GroupKind;
  namespace: string;
}

/** A dry run that changes nothing, to learn whether admission would refuse the real request. */
export interface ProbeWant {
  type: 'probe';
  object: Ref;
  operation: 'UPDATE' | 'DELETE';
}

/** For an object that a finalizer has held for a while: what its controller says, and whether the finalizer can be removed. */
export interface HoldWant {
  type: 'hold';
  object: Ref;
  finalizer: string;
  /** Its place in `metadata.finalizers`, or -1. */
  index: number;
  /** When the deletion began. */
  since: number;
}

/** Something that diagnosis needs beyond the watches. Until it arrives, the answer is unknown. */
export type Want = FactsWant | ProbeWant | HoldWant;

export type ProbeResult =
  | { outcome: 'accepted' }
  /** `unreachable`: the webhook could not be called. `denied`: a webhook or policy said no. */
  | { outcome: 'unreachable' | 'denied'; by: string; message: string };

export function wantKey(want: Want): string {
  if (want.type === 'facts') return `facts|${want.groupKind}|${want.namespace}`;
  return `${want.type}|${want.object.uid}|${want.type === 'probe' ? want.operation : `${want.finalizer}|${want.index}`}`;
}

/** Where a cluster or a dump delivers what it sees. No order is promised across kinds. */
export interface RecordSink {
  /** Forgets the records and coverage of kinds that are no longer served, unless their group is broken. */
  setDiscovery(discovery: Discovery): void;
  setCoverage(coverage: KindCoverage): void;
  upsert(record: ObjectRecord): void;
  /** `last` is the object as the DELETED event showed it. */
  remove(last: ObjectRecord): void;
  /** Ends a list: whatever else is held of this kind, in this namespace or all, went while nobody watched. */
  retain(groupKind: GroupKind, namespace: string | undefined, listedUids: ReadonlySet<string>): void;
  /** Drops what may no longer be read, in this namespace or all, or only one UID. It is not taken for deleted. */
  forget(groupKind: GroupKind, namespace: string | undefined, uid?: string): void;
  /** A change that was observed earlier, by whoever recorded a dump. */
  recall(change: Change): void;
  /** Whole-object facts by UID; `undefined` while they are not live. The map is not changed afterwards. */
  setFacts(want: FactsWant, facts: ReadonlyMap<string, NonNullable<ObjectRecord['facts']>> | undefined): void;
  setProbe(want: ProbeWant, result: ProbeResult | undefined): void;
  setHold(want: HoldWant, hold: Hold | undefined): void;
}

/** A live cluster or a dump. */
export interface Source {
  /** The cluster's own time: the API server's, or the moment of the dump. */
  now(): number;
  /** `now` is only the earliest that it can be, as in a dump that nothing dates. */
  readonly isUndated?: boolean;
  /** `onConnection` hears each change in whether the source can be read at all. */
  start(sink: RecordSink, onConnection: (connection: Connection) => void): void;
  /** The whole set that is wanted now; whatever is not in it may be dropped. */
  want(wants: readonly Want[]): void;
  /** Whether every want has been answered, or has failed at least once. */
  wantsAnswered(): boolean;
  /** There is reason to think that changes to this kind are being missed. */
  recheck?(groupKind: GroupKind): void;
  stop(): void;
}
