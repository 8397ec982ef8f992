import type { Acquaintance } from '@/lib/model/controllers/acquaintance';
import type { Change, OwnWrite } from '@/lib/model/history/change';
import type { KindCoverage } from '@/lib/model/source/coverage';
import type { Facts } from '@/lib/model/objects/facts';
import type { Hold } from '@/lib/model/diagnosis/hold';
import { type Discovery, type KindInfo, NAMESPACE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { type GroupKind, groupKindOf, groupOf, type Ref } from '@/lib/model/objects/ref';
import {
  type FactsWant,
  type HoldWant,
  type ProbeResult,
  type ProbeWant,
  type Want,
  wantKey,
} from '@/lib/model/source/source';
import { departureOf } from './changes';
import { isWorkloadDeparture } from './history';
import type { IndexName } from './index-keys';
import type { Shelf } from './names/shelves';
import type { CensusEntry, RecordSet } from './records';
import type { DeletionProgress } from './progress-tracker';
import type { GraphStore } from './store';
import { topic } from './topics';

/** Told what each read depends on. */
export interface ReadTracker {
  read(topic: string): void;
  want(want: Want): void;
}

/** A read-only view of the graph. Lists come in no promised order. */
export class GraphView {
  constructor(
    private readonly store: GraphStore,
    readonly records: RecordSet,
    private readonly tracker?: ReadTracker,
  ) {}

  /** The same cluster with other records. */
  over(records: RecordSet, tracker: ReadTracker): GraphView {
    return new GraphView(this.store, records, tracker);
  }

  /** The cluster's clock. Not tracked. */
  now(): number {
    return this.store.now();
  }

  /** Not tracked: it changes with nearly every event. */
  get objectCount(): number {
    return this.records.size;
  }

  /** Not tracked, and costs the size of the cluster. */
  everything(): Iterable<ObjectRecord> {
    return this.records.all();
  }

  object(uid: string): ObjectRecord | undefined {
    this.tracker?.read(topic.object(uid));
    return this.records.get(uid);
  }

  named(groupKind: GroupKind, namespace: string | undefined, name: string): ObjectRecord | undefined {
    this.tracker?.read(topic.named(groupKind, namespace, name));
    return this.records.named(groupKind, namespace, name);
  }

  ofKind(groupKind: GroupKind, namespace?: string): ObjectRecord[] {
    this.tracker?.read(topic.kind(groupKind, namespace));
    return this.records.ofKind(groupKind, namespace);
  }

  inNamespace(namespace: string): ObjectRecord[] {
    this.tracker?.read(topic.namespace(namespace));
    return this.records.inNamespace(namespace);
  }

  /** How many objects there are of each kind in each namespace, without visiting them. Not tracked. */
  census(): Iterable<CensusEntry> {
    return this.records.census();
  }

  /** Every object, filed for a search by name. Not tracked. */
  shelves(): Shelf[] {
    return this.records.shelves();
  }

  /** The namespaces that hold objects, whether or not they still exist. */
  occupiedNamespaces(): string[] {
    this.tracker?.read(topic.occupiedNamespaces);
    return this.records.occupiedNamespaces();
  }

  indexed(index: IndexName, key = ''): ObjectRecord[] {
    this.tracker?.read(topic.index(index, key));
    const found: ObjectRecord[] = [];
    for (const uid of this.records.indexed(index, key)) {
      const record = this.records.get(uid);
      if (record) found.push(record);
    }
    return found;
  }

  indexedCount(index: IndexName, key = ''): number {
    this.tracker?.read(topic.index(index, key));
    return this.records.indexed(index, key).size;
  }

  indexKeys(index: IndexName): string[] {
    this.tracker?.read(topic.indexKeys(index));
    return this.records.indexKeys(index);
  }

  /** Whatever names this UID in a reference, valid or not. */
  dependents(uid: string): ObjectRecord[] {
    return this.indexed('dependents', uid);
  }

  discovery(): Discovery {
    this.tracker?.read(topic.discovery);
    return this.store.discovery;
  }

  kinds(): KindInfo[] {
    this.discovery();
    return [...this.store.kinds.values()];
  }

  kind(groupKind: GroupKind): KindInfo | undefined {
    this.discovery();
    return this.store.kinds.get(groupKind);
  }

  /** The kind that the collector takes a reference to mean: a served version, spelt exactly or all in lower case. */
  kindFor(reference: { apiVersion: string; kind: string }): KindInfo | undefined {
    const isServed = (info: KindInfo): boolean => info.apiVersions.includes(reference.apiVersion);
    const exact = this.kind(groupKindOf(reference));
    if (exact) return isServed(exact) ? exact : undefined;
    return this.kinds().find((info) => info.kind.toLowerCase() === reference.kind && isServed(info));
  }

  /** The kind under which an object of this kind is held, if the server shows it under two. */
  originalOf(groupKind: GroupKind): GroupKind | undefined {
    this.discovery();
    return this.store.aliases.get(groupKind);
  }

  /** Whether discovery would list a kind of this version's group if it were served. */
  knowsGroupOf(apiVersion: string): boolean {
    const { complete, broken } = this.discovery();
    return complete && !broken.some((other) => groupOf(other.apiVersion) === groupOf(apiVersion));
  }

  /** How well a kind is seen in a namespace or, without one, across the cluster. Nothing if it is not watched there. */
  coverage(groupKind: GroupKind, namespace?: string): KindCoverage | undefined {
    this.tracker?.read(topic.coverage(groupKind));
    const scopes = this.store.coverage.get(groupKind);
    return scopes?.get(namespace ?? '') ?? scopes?.get('');
  }

  /** Every scope in which a kind is watched. */
  coverages(groupKind: GroupKind): KindCoverage[] {
    this.tracker?.read(topic.coverage(groupKind));
    return [...(this.store.coverage.get(groupKind)?.values() ?? [])];
  }

  /** Only where this holds may an object be called missing. */
  isLive(groupKind: GroupKind, namespace?: string): boolean {
    return this.coverage(groupKind, namespace)?.state === 'live';
  }

  /** Asks for the facts by UID, and has nothing until they have arrived. */
  facts(want: FactsWant): ReadonlyMap<string, Facts> | undefined {
    return this.store.facts.get(this.ask(want));
  }

  probe(want: ProbeWant): ProbeResult | undefined {
    return this.store.probes.get(this.ask(want));
  }

  hold(want: HoldWant): Hold | undefined {
    return this.store.holds.get(this.ask(want));
  }

  /** Oldest first; it outlives the object. */
  history(uid: string): readonly Change[] {
    this.tracker?.read(topic.history(uid));
    return this.store.history.of(uid);
  }

  /** The object with this UID if it was seen to be deleted, or an overlay has dropped it. */
  deleted(uid: string): Ref | undefined {
    if (this.object(uid)) return undefined;
    return this.store.records.get(uid) ?? this.history(uid).findLast(({ removed }) => removed)?.object;
  }

  ownWrites(uid: string): readonly OwnWrite[] {
    this.tracker?.read(topic.history(uid));
    return this.store.history.ownWritesTo(uid);
  }

  /** The latest removals of a finalizer from terminating objects. */
  removals(finalizer: string): readonly Change[] {
    this.tracker?.read(topic.removals(finalizer));
    return this.store.history.removalsOf(finalizer);
  }

  acquaintance(key: string): Acquaintance | undefined {
    this.tracker?.read(topic.acquaintance(key));
    return this.store.acquaintances.get(key);
  }

  acquaintances(): Acquaintance[] {
    this.tracker?.read(topic.acquaintances);
    return this.store.acquaintances.all();
  }

  /** The latest removal under a `departureKey`. */
  departure(key: string): Change | undefined {
    this.tracker?.read(topic.departure(key));
    return this.store.history.departures.peek(key);
  }

  deletionProgress(uid: string): DeletionProgress | undefined {
    this.tracker?.read(topic.deletionProgress(uid));
    return this.store.progress.byUid.get(uid);
  }

  /** When a watch brought this object or changed its owners, if that was in the last few seconds. */
  arrivedAt(uid: string): number | undefined {
    this.tracker?.read(topic.object(uid));
    return this.store.progress.recent.get(uid);
  }

  /** When the Namespace of this name went, if that was in the last few seconds. */
  namespaceLeftAt(name: string): number | undefined {
    const named = topic.named(NAMESPACE, undefined, name);
    this.tracker?.read(named);
    return this.store.progress.recent.get(named);
  }

  lastRemovalAt(groupKind: GroupKind): number | undefined {
    this.tracker?.read(topic.kind(groupKind));
    return this.store.progress.lastRemovals.get(groupKind);
  }

  contested(): string[] {
    this.tracker?.read(topic.contested);
    return [...this.store.history.contested];
  }

  /** For each name under which objects keep being collected for one reference: their removals, oldest first. */
  recurrences(): (readonly Change[])[] {
    this.tracker?.read(topic.recurrences);
    return [...this.store.history.recurrences.values()];
  }

  departedWorkloads(): Change[] {
    this.tracker?.read(topic.departedWorkloads);
    const dropped = this.records.droppedWorkloads().map((record) => departureOf(record, this.store.now()));
    return [...this.store.history.departedWorkloads.values(), ...dropped.filter(isWorkloadDeparture)];
  }

  private ask(want: Want): string {
    const key = wantKey(want);
    this.tracker?.want(want);
    this.tracker?.read(key);
    return key;
  }
}
