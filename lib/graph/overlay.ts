import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import { INDEXES, type IndexName } from './index-keys';
import { type Shelf, Shelves } from './names/shelves';
import { announceRecord, type CensusEntry, type RecordSet, unmatchedKeys } from './records';
import { type Announce, topic } from './topics';

/** Other records, with some of them changed, dropped or brought back. It costs what it changes, and leaves its base alone. */
export class Overlay implements RecordSet {
  /** By UID. Nothing for a record that is dropped. */
  private readonly changed = new Map<string, ObjectRecord | undefined>();
  /** As each was last seen. */
  private readonly dropped = new Map<string, ObjectRecord>();
  /** The UIDs of records that the base lacks, by kind and then by `namespace/name`. */
  private readonly restored = new Map<GroupKind, Map<string, string>>();
  /** The changed records' UIDs by key. An index is kept only once it has been read. */
  private readonly indexes = new Map<IndexName, Map<string, Set<string>>>();
  private readonly listeners = new Set<Announce>();
  private readonly announce: Announce = (touched) => {
    for (const listener of this.listeners) listener(touched);
  };

  constructor(private readonly base: RecordSet) {}

  /** Hears the topics that the overlay's own writes touch. */
  subscribe(listener: Announce): void {
    this.listeners.add(listener);
  }

  put(record: ObjectRecord): void {
    this.write(record.uid, record);
  }

  /** Brings back a record that the base has lost. It is not dropped again. */
  restore(record: ObjectRecord): void {
    const { groupKind, namespace = '', name, uid } = record;
    const byName = this.restored.get(groupKind) ?? new Map<string, string>();
    this.restored.set(groupKind, byName.set(`${namespace}/${name}`, uid));
    this.write(uid, record);
  }

  drop(record: ObjectRecord): void {
    this.dropped.set(record.uid, record);
    this.write(record.uid, undefined);
    if (this.indexes.has('unmatched')) this.refileDependents(record.uid);
    this.announceCount(record);
  }

  /** Takes back every change. */
  reset(): void {
    const uids = [...this.changed.keys()];
    for (const record of this.dropped.values()) this.announceCount(record);
    for (const uid of uids) this.file(this.get(uid), 'delete');
    this.changed.clear();
    this.dropped.clear();
    // A record that is unchanged is its base's to list, so this only tells its readers.
    for (const record of uids.flatMap((uid) => this.get(uid) ?? [])) {
      this.file(record, 'delete');
      announceRecord(this.announce, record);
    }
  }

  /** Makes the same changes in another overlay. */
  applyTo(other: Overlay): void {
    for (const record of this.changed.values()) if (record) other.put(record);
    for (const record of this.dropped.values()) other.drop(record);
  }

  get size(): number {
    return this.base.size - this.dropped.size + this.restoredOf().length;
  }

  all(): Iterable<ObjectRecord> {
    return this.changed.size === 0 ? this.base.all() : this.current([...this.base.all()], this.restoredOf());
  }

  get(uid: string): ObjectRecord | undefined {
    return this.changed.get(uid) ?? (this.dropped.has(uid) ? undefined : this.base.get(uid));
  }

  named(groupKind: GroupKind, namespace: string | undefined, name: string): ObjectRecord | undefined {
    const record = this.base.named(groupKind, namespace, name);
    const uid = this.restored.get(groupKind)?.get(`${namespace ?? ''}/${name}`) ?? record?.uid;
    return uid === undefined ? undefined : this.get(uid);
  }

  ofKind(groupKind: GroupKind, namespace?: string): ObjectRecord[] {
    return this.current(this.base.ofKind(groupKind, namespace), this.restoredOf(groupKind, namespace));
  }

  inNamespace(namespace: string): ObjectRecord[] {
    return this.current(this.base.inNamespace(namespace), this.restoredOf(undefined, namespace));
  }

  census(): Iterable<CensusEntry> {
    if (this.dropped.size + this.restored.size === 0) return this.base.census();
    const entries = new Map<string, CensusEntry>();
    const add = ({ groupKind, namespace }: Omit<CensusEntry, 'count'>, count: number): void => {
      const key = `${groupKind} ${namespace ?? ''}`;
      entries.set(key, { groupKind, namespace, count: (entries.get(key)?.count ?? 0) + count });
    };
    for (const entry of this.base.census()) add(entry, entry.count);
    for (const record of this.dropped.values()) add(record, -1);
    for (const record of this.restoredOf()) add(record, 1);
    return [...entries.values()].filter(({ count }) => count > 0);
  }

  shelves(): Shelf[] {
    if (this.changed.size === 0) return this.base.shelves();
    const get = (uid: string): ObjectRecord | undefined => this.get(uid);
    const inherited = this.base
      .shelves()
      .map((shelf) => (shelf.uids.some((uid) => this.changed.has(uid)) ? shelf.through(get) : shelf));
    return [...inherited, ...new Shelves(this.restoredOf(), get).all()];
  }

  occupiedNamespaces(): string[] {
    if (this.dropped.size + this.restored.size === 0) return this.base.occupiedNamespaces();
    return [...new Set([...this.census()].flatMap(({ namespace }) => namespace ?? []))];
  }

  indexed(index: IndexName, key: string): ReadonlySet<string> {
    const own = this.index(index).get(key);
    const inherited = this.base.indexed(index, key);
    if (this.changed.size === 0 || (!own && inherited.size === 0)) return inherited;
    const uids = new Set(own);
    for (const uid of inherited) if (!this.changed.has(uid)) uids.add(uid);
    return uids;
  }

  indexKeys(index: IndexName): string[] {
    const own = this.index(index);
    if (this.changed.size === 0) return this.base.indexKeys(index);
    const keys = new Set([...this.base.indexKeys(index), ...own.keys()]);
    return [...keys].filter((key) => this.indexed(index, key).size > 0);
  }

  hasDropped(uid: string): boolean {
    return this.dropped.has(uid) || this.base.hasDropped(uid);
  }

  droppedWorkloads(): ObjectRecord[] {
    const own = this.dropped.values().filter(({ facts }) => facts?.type === 'workload');
    return [...this.base.droppedWorkloads(), ...own];
  }

  private restoredOf(groupKind?: GroupKind, namespace?: string): ObjectRecord[] {
    if (this.restored.size === 0) return [];
    const kinds = groupKind === undefined ? [...this.restored.values()] : [this.restored.get(groupKind)];
    return kinds
      .flatMap((uids) => [...(uids?.values() ?? [])].flatMap((uid) => this.changed.get(uid) ?? []))
      .filter((record) => namespace === undefined || (record.namespace ?? '') === namespace);
  }

  private current(records: ObjectRecord[], restored: ObjectRecord[]): ObjectRecord[] {
    if (this.changed.size === 0) return records;
    return records
      .map(({ uid }) => this.get(uid))
      .filter((record) => record !== undefined)
      .concat(restored);
  }

  private write(uid: string, record: ObjectRecord | undefined): void {
    const earlier = this.changed.get(uid) ?? this.base.get(uid);
    this.file(earlier, 'delete');
    this.changed.set(uid, record);
    this.file(record, 'add');
    const changed = record ?? earlier;
    if (changed) announceRecord(this.announce, changed);
  }

  private file(record: ObjectRecord | undefined, how: 'add' | 'delete'): void {
    if (!record) return;
    for (const [name, index] of this.indexes) {
      for (const key of this.keysOf(name, record)) {
        const uids = index.get(key) ?? new Set<string>();
        uids[how](record.uid);
        index.set(key, uids);
        this.announce(topic.index(name, key));
        this.announce(topic.indexKeys(name));
      }
    }
  }

  private keysOf(name: IndexName, record: ObjectRecord): readonly string[] {
    return name === 'unmatched' ? unmatchedKeys(this, record) : INDEXES[name](record);
  }

  private index(name: IndexName): Map<string, Set<string>> {
    let index = this.indexes.get(name);
    if (index) return index;
    if (name === 'unmatched') for (const uid of this.dropped.keys()) this.refileDependents(uid);
    this.indexes.set(name, (index = new Map<string, Set<string>>()));
    for (const record of this.changed.values().filter((other) => other !== undefined)) {
      for (const key of this.keysOf(name, record))
        index.set(key, (index.get(key) ?? new Set<string>()).add(record.uid));
    }
    return index;
  }

  /** Their references to it no longer match. */
  private refileDependents(ownerUid: string): void {
    for (const uid of [...this.indexed('dependents', ownerUid)]) this.write(uid, this.get(uid));
  }

  private announceCount({ facts }: ObjectRecord): void {
    this.announce(topic.occupiedNamespaces);
    if (facts?.type === 'workload') this.announce(topic.departedWorkloads);
  }
}
