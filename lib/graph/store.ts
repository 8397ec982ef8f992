import type { Change } from '@/lib/model/history/change';
import type { CoverageState, KindCoverage } from '@/lib/model/source/coverage';
import type { Facts } from '@/lib/model/objects/facts';
import type { Hold } from '@/lib/model/diagnosis/hold';
import {
  definitionNameOf,
  type Discovery,
  isKubernetesGroup,
  type KindInfo,
} from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { type GroupKind, groupOf } from '@/lib/model/objects/ref';
import {
  type FactsWant,
  type HoldWant,
  type ProbeResult,
  type ProbeWant,
  type RecordSink,
  wantKey,
} from '@/lib/model/source/source';
import { Acquaintances } from './acquaintances';
import { changeBetween, departureOf } from './changes';
import { History } from './history';
import { matchesExactly, Records } from './records';
import { ProgressTracker } from './progress-tracker';
import { type Announce, topic } from './topics';
import type { Witness } from './witness';

/** All that is known of one cluster. Sources write to it; everything else reads it through a `GraphView`. */
export class GraphStore implements RecordSink {
  private readonly listeners = new Set<Announce>();
  private readonly announce: Announce = (touched) => {
    for (const listener of this.listeners) listener(touched);
  };

  readonly records = new Records(this.announce);
  readonly history = new History(this.announce);
  readonly acquaintances = new Acquaintances(this.announce);
  readonly progress = new ProgressTracker(this.records, this.announce, (groupKind) => {
    const info = this.kinds.get(groupKind);
    return info ? definitionNameOf(info) : '';
  });
  readonly kinds = new Map<GroupKind, KindInfo>();
  /** By kind, then by namespace; `''` is the whole cluster. */
  readonly coverage = new Map<GroupKind, Map<string, KindCoverage>>();
  /** The kinds seen to be another view of a kind, as OpenShift's Project is of Namespace. */
  readonly aliases = new Map<GroupKind, GroupKind>();
  readonly facts = new Map<string, ReadonlyMap<string, Facts>>();
  readonly probes = new Map<string, ProbeResult>();
  readonly holds = new Map<string, Hold>();
  discovery: Discovery = { kinds: [], broken: [], complete: false };
  witness?: Witness;

  /** The cluster's clock, in milliseconds. `now` stands still while no watch is live, and `sourceNow` does not. */
  constructor(
    readonly now: () => number,
    readonly sourceNow = now,
  ) {}

  /** Hears every topic that a write touches, during the write: so note it and return. */
  subscribe(listener: Announce): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  setDiscovery(discovery: Discovery): void {
    const brokenGroups = new Set(discovery.broken.map(({ apiVersion }) => groupOf(apiVersion)));
    const served = new Set(discovery.kinds.map((info) => info.groupKind));
    for (const [groupKind, info] of this.kinds) {
      if (served.has(groupKind) || brokenGroups.has(groupOf(info.apiVersion))) continue;
      // A kind that is no longer served may still be stored, so this is no deletion.
      for (const record of this.records.ofKind(groupKind)) this.witness?.forgot(record);
      this.forget(groupKind, undefined);
      this.kinds.delete(groupKind);
      this.coverage.delete(groupKind);
      this.announce(topic.coverage(groupKind));
    }
    for (const info of discovery.kinds) this.kinds.set(info.groupKind, info);
    this.discovery = discovery;
    this.announce(topic.discovery);
  }

  setCoverage(coverage: KindCoverage): void {
    const scopes = this.coverage.get(coverage.groupKind) ?? new Map<string, KindCoverage>();
    const before = scopes.get(coverage.namespace ?? '');
    if (before?.state === coverage.state && before.message === coverage.message) return;
    this.coverage.set(coverage.groupKind, scopes.set(coverage.namespace ?? '', coverage));
    if (coverage.state === 'live') this.progress.noteLive(coverage.groupKind, this.now());
    else if (before?.state === 'live') this.witness?.lostWatch(coverage.groupKind);
    this.announce(topic.coverage(coverage.groupKind));
  }

  upsert(record: ObjectRecord): void {
    if (!this.standsForItself(record)) return;
    const before = this.records.byUid.get(record.uid);
    if (before) {
      if (before.resourceVersion === record.resourceVersion && before.apiVersion === record.apiVersion)
        return;
      const change = changeBetween(before, record, this.now());
      if (change) this.history.observe(this.isWatching(record) ? change : { ...change, inferred: true });
      if (before.apiVersion !== record.apiVersion) this.records.drop(before);
    } else {
      const predecessor = this.records.named(record.groupKind, record.namespace, record.name);
      if (predecessor) this.depart(predecessor, { inferred: true });
    }
    this.records.put(record);
    const isTimely = this.isWatching(record);
    this.witness?.put(before, record, isTimely);
    if (isTimely) this.progress.note(before, record, this.now());
    else if (!before && this.stateOf(record) !== 'syncing') this.progress.noteLatecomer(record);
  }

  remove(last: ObjectRecord): void {
    const held = this.records.byUid.get(last.uid);
    if (held?.groupKind !== last.groupKind) return;
    this.depart(held, { resourceVersion: last.resourceVersion });
  }

  retain(groupKind: GroupKind, namespace: string | undefined, listedUids: ReadonlySet<string>): void {
    for (const record of this.records.ofKind(groupKind, namespace)) {
      if (!listedUids.has(record.uid)) this.depart(record, { inferred: true });
    }
  }

  forget(groupKind: GroupKind, namespace: string | undefined, uid?: string): void {
    for (const record of this.records.ofKind(groupKind, namespace)) {
      if (uid === undefined || record.uid === uid) this.records.drop(record);
    }
  }

  recall(change: Change): void {
    this.history.restore(change);
  }

  setFacts(want: FactsWant, facts: ReadonlyMap<string, Facts> | undefined): void {
    this.setWanted(this.facts, wantKey(want), facts);
  }

  setProbe(want: ProbeWant, result: ProbeResult | undefined): void {
    this.setWanted(this.probes, wantKey(want), result);
  }

  setHold(want: HoldWant, hold: Hold | undefined): void {
    this.setWanted(this.holds, wantKey(want), hold);
  }

  /** Some servers show one object under two groups. Kubernetes' own stands for it, or else the first to arrive. */
  private standsForItself(record: ObjectRecord): boolean {
    const held = this.records.byUid.get(record.uid);
    if (!held || held.groupKind === record.groupKind) return true;
    const isOwn = ({ apiVersion }: ObjectRecord): boolean => isKubernetesGroup(groupOf(apiVersion));
    const takesOver = isOwn(record) && !isOwn(held);
    const [alias, original] = takesOver ? [held, record] : [record, held];
    if (takesOver) this.records.drop(held);
    if (!this.aliases.has(alias.groupKind)) {
      this.aliases.set(alias.groupKind, original.groupKind);
      this.announce(topic.discovery);
    }
    return takesOver;
  }

  private setWanted<Value>(values: Map<string, Value>, key: string, value: Value | undefined): void {
    if (value === undefined) values.delete(key);
    else values.set(key, value);
    this.announce(key);
  }

  private stateOf({ groupKind, namespace }: ObjectRecord): CoverageState {
    const scopes = this.coverage.get(groupKind);
    return (scopes?.get(namespace ?? '') ?? scopes?.get(''))?.state ?? 'syncing';
  }

  private isWatching(record: ObjectRecord): boolean {
    return this.stateOf(record) === 'live';
  }

  private depart(record: ObjectRecord, how: Pick<Partial<Change>, 'resourceVersion' | 'inferred'>): void {
    const at = this.now();
    const hasOwner = record.owners.some((owner) =>
      matchesExactly(owner, this.records.get(owner.uid), record),
    );
    const ownerless = (record.owners.length > 0 && !hasOwner) || undefined;
    this.history.observe({ ...departureOf(record, at), ownerless, ...how });
    const isTimely = !how.inferred && this.isWatching(record);
    this.witness?.left(record, { isTimely, version: how.resourceVersion });
    this.records.drop(record);
    this.progress.note(record, undefined, at);
    this.progress.release(record);
  }
}
