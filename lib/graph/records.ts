import { type ObjectRecord, type OwnerReference } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import { INDEXES, type IndexName } from './index-keys';
import { type Shelf, Shelves } from './names/shelves';
import { type Announce, topic } from './topics';
import { UidIndex } from './uid-index';

type ByName = Map<string, ObjectRecord>;
const INDEX_RULES = Object.entries(INDEXES) as [IndexName, (record: ObjectRecord) => readonly string[]][];

export interface CensusEntry {
  groupKind: GroupKind;
  namespace?: string;
  count: number;
}

/** What a `GraphView` reads objects from: the store's own records, or an overlay on them. */
export interface RecordSet {
  readonly size: number;
  all(): Iterable<ObjectRecord>;
  get(uid: string): ObjectRecord | undefined;
  named(groupKind: GroupKind, namespace: string | undefined, name: string): ObjectRecord | undefined;
  ofKind(groupKind: GroupKind, namespace?: string): ObjectRecord[];
  inNamespace(namespace: string): ObjectRecord[];
  census(): Iterable<CensusEntry>;
  shelves(): Shelf[];
  occupiedNamespaces(): string[];
  /** UIDs. */
  indexed(index: IndexName, key: string): ReadonlySet<string>;
  indexKeys(index: IndexName): string[];
  /** Whether it is gone only here, by a forecast or a rehearsal. */
  hasDropped(uid: string): boolean;
  /** The workloads that are gone only here, so that no history tells of them. */
  droppedWorkloads(): ObjectRecord[];
}

/** The records by UID, with their indexes. Cluster-scoped objects are filed under the namespace `''`. */
export class Records implements RecordSet {
  readonly byUid = new Map<string, ObjectRecord>();
  private readonly byKind = new Map<GroupKind, Map<string, ByName>>();
  private readonly countByNamespace = new Map<string, number>();
  /** Kept from the first search on. */
  private names?: Shelves;
  private readonly indexes = new Map<IndexName, UidIndex>();

  constructor(private readonly announce: Announce) {}

  index(name: IndexName): UidIndex {
    let index = this.indexes.get(name);
    if (!index) this.indexes.set(name, (index = new UidIndex()));
    return index;
  }

  get size(): number {
    return this.byUid.size;
  }

  all(): Iterable<ObjectRecord> {
    return this.byUid.values();
  }

  get(uid: string): ObjectRecord | undefined {
    return this.byUid.get(uid);
  }

  indexed(index: IndexName, key: string): ReadonlySet<string> {
    return this.index(index).get(key);
  }

  indexKeys(index: IndexName): string[] {
    return this.index(index).keys();
  }

  inNamespace(namespace: string): ObjectRecord[] {
    return [...this.byKind.keys()].flatMap((groupKind) => this.ofKind(groupKind, namespace));
  }

  *census(): Iterable<CensusEntry> {
    for (const [groupKind, byNamespace] of this.byKind) {
      for (const [namespace, byName] of byNamespace) {
        yield { groupKind, namespace: namespace || undefined, count: byName.size };
      }
    }
  }

  occupiedNamespaces(): string[] {
    return [...this.countByNamespace.keys()];
  }

  hasDropped(): boolean {
    return false;
  }

  droppedWorkloads(): ObjectRecord[] {
    return [];
  }

  named(groupKind: GroupKind, namespace: string | undefined, name: string): ObjectRecord | undefined {
    const byName = this.byKind.get(groupKind)?.get(namespace ?? '');
    return byName?.get(name);
  }

  ofKind(groupKind: GroupKind, namespace?: string): ObjectRecord[] {
    const byNamespace = this.byKind.get(groupKind);
    if (namespace !== undefined) return [...(byNamespace?.get(namespace)?.values() ?? [])];
    return [...(byNamespace?.values() ?? [])].flatMap((byName) => [...byName.values()]);
  }

  shelves(): Shelf[] {
    return (this.names ??= new Shelves(this.all(), (uid) => this.get(uid))).all();
  }

  put(record: ObjectRecord): void {
    const before = this.byUid.get(record.uid);
    const keysBefore = before && unmatchedKeys(this, before);
    if (before) this.file(record);
    else this.arriveOrLeave(record, 1, () => this.file(record));
    for (const [name, keysOf] of INDEX_RULES)
      this.reindex(name, record.uid, before && keysOf(before), keysOf(record));
    this.reindex('unmatched', record.uid, keysBefore, unmatchedKeys(this, record));
    this.names?.note(before, record);
    announceRecord(this.announce, record);
  }

  drop(record: ObjectRecord): void {
    for (const [name, keysOf] of INDEX_RULES) this.reindex(name, record.uid, keysOf(record), []);
    this.reindex('unmatched', record.uid, unmatchedKeys(this, record), []);
    this.arriveOrLeave(record, -1, () => this.unfile(record));
    this.names?.note(record, undefined);
    announceRecord(this.announce, record);
  }

  private file(record: ObjectRecord): void {
    this.byUid.set(record.uid, record);
    const byNamespace = this.byKind.get(record.groupKind) ?? new Map<string, ByName>();
    const byName = byNamespace.get(record.namespace ?? '') ?? new Map<string, ObjectRecord>();
    this.byKind.set(
      record.groupKind,
      byNamespace.set(record.namespace ?? '', byName.set(record.name, record)),
    );
  }

  private unfile(record: ObjectRecord): void {
    this.byUid.delete(record.uid);
    const byNamespace = this.byKind.get(record.groupKind);
    const byName = byNamespace?.get(record.namespace ?? '');
    byName?.delete(record.name);
    if (byName?.size === 0) byNamespace?.delete(record.namespace ?? '');
    if (byNamespace?.size === 0) this.byKind.delete(record.groupKind);
  }

  /** An owner's coming or going decides whether the references to it match. */
  private arriveOrLeave(record: ObjectRecord, step: 1 | -1, apply: () => void): void {
    const dependents = [...this.indexed('dependents', record.uid)].flatMap((uid) => {
      const dependent = this.byUid.get(uid);
      return dependent ? [{ dependent, keys: unmatchedKeys(this, dependent) }] : [];
    });
    apply();
    for (const { dependent, keys } of dependents) {
      this.reindex('unmatched', dependent.uid, keys, unmatchedKeys(this, dependent));
    }
    if (record.namespace === undefined) return;
    const count = (this.countByNamespace.get(record.namespace) ?? 0) + step;
    if (count === 0) this.countByNamespace.delete(record.namespace);
    else this.countByNamespace.set(record.namespace, count);
    if (count === 0 || count === step) this.announce(topic.occupiedNamespaces);
  }

  private reindex(
    name: IndexName,
    uid: string,
    before: readonly string[] = [],
    after: readonly string[],
  ): void {
    if (before.length === 0 && after.length === 0) return;
    const index = this.index(name);
    for (const key of before) {
      if (after.includes(key)) continue;
      if (index.delete(key, uid)) this.announce(topic.indexKeys(name));
      this.announce(topic.index(name, key));
    }
    for (const key of after) {
      if (index.add(key, uid)) this.announce(topic.indexKeys(name));
      this.announce(topic.index(name, key));
    }
  }
}

export function unmatchedKeys(records: RecordSet, record: ObjectRecord): string[] {
  return record.owners
    .filter((reference) => !matchesExactly(reference, records.get(reference.uid), record))
    .map(({ apiVersion, kind }) => `${apiVersion} ${kind}`);
}

export function announceRecord(announce: Announce, { uid, groupKind, namespace, name }: ObjectRecord): void {
  announce(topic.object(uid));
  announce(topic.named(groupKind, namespace, name));
  announce(topic.kind(groupKind));
  if (namespace === undefined) return;
  announce(topic.kind(groupKind, namespace));
  announce(topic.namespace(namespace));
}

/** True of nearly every reference, and enough to call it valid without asking discovery. */
export function matchesExactly(
  reference: OwnerReference,
  owner: ObjectRecord | undefined,
  dependent: Pick<ObjectRecord, 'namespace'>,
): boolean {
  return (
    owner?.name === reference.name &&
    owner.kind === reference.kind &&
    owner.apiVersion === reference.apiVersion &&
    (owner.namespace === undefined || owner.namespace === dependent.namespace)
  );
}
