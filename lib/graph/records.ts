import { isTerminating, type ObjectRecord, type OwnerReference } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import { INDEXES, type IndexName } from './index-keys';
import { type Announce, topic } from './topics';

type ByName = Map<string, ObjectRecord>;
const INDEX_RULES = Object.entries(INDEXES) as [IndexName, (record: ObjectRecord) => readonly string[]][];

/** The objects of one kind in one namespace. Their names are one text, which is far quicker to scan than many. */
export interface Directory {
  /** In lower case, each ended by a slash, in the order of `records`. */
  names: string;
  hasTerminating: boolean;
  records: Iterable<ObjectRecord>;
}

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
  directory(groupKind: GroupKind, namespace?: string): Directory;
  occupiedNamespaces(): string[];
  /** UIDs. */
  indexed(index: IndexName, key: string): ReadonlySet<string>;
  indexKeys(index: IndexName): string[];
  /** Whether it is gone only here, by a forecast or a rehearsal. */
  hasDropped(uid: string): boolean;
  /** The workloads that are gone only here, so that no history tells of them. */
  droppedWorkloads(): ObjectRecord[];
}

const NO_UIDS: ReadonlySet<string> = new Set();

export function directoryOf(records: readonly ObjectRecord[]): Omit<Directory, 'records'> {
  // No API server allows a slash in a name, but a dump can hold anything.
  const names = records.map(({ name }) => `${name.toLowerCase().replaceAll('/', ' ')}/`).join('');
  return { names, hasTerminating: records.some(isTerminating) };
}

/** The records by UID, with their indexes. Cluster-scoped objects are filed under the namespace `''`. */
export class Records implements RecordSet {
  readonly byUid = new Map<string, ObjectRecord>();
  private readonly byKind = new Map<GroupKind, Map<string, ByName>>();
  private readonly countByNamespace = new Map<string, number>();
  private readonly directories = new WeakMap<ByName, Omit<Directory, 'records'>>();
  private readonly indexes = new Map<IndexName, Map<string, Set<string>>>();

  constructor(private readonly announce: Announce) {}

  /** UIDs by key. */
  index(name: IndexName): Map<string, Set<string>> {
    let index = this.indexes.get(name);
    if (!index) this.indexes.set(name, (index = new Map<string, Set<string>>()));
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
    return this.index(index).get(key) ?? NO_UIDS;
  }

  indexKeys(index: IndexName): string[] {
    return [...this.index(index).keys()];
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

  directory(groupKind: GroupKind, namespace = ''): Directory {
    const byName = this.byKind.get(groupKind)?.get(namespace) ?? new Map<string, ObjectRecord>();
    let directory = this.directories.get(byName);
    if (!directory) this.directories.set(byName, (directory = directoryOf([...byName.values()])));
    return { ...directory, records: byName.values() };
  }

  put(record: ObjectRecord): void {
    const before = this.byUid.get(record.uid);
    const keysBefore = before && unmatchedKeys(this, before);
    if (before) this.file(record);
    else this.arriveOrLeave(record, 1, () => this.file(record));
    for (const [name, keysOf] of INDEX_RULES)
      this.reindex(name, record.uid, before && keysOf(before), keysOf(record));
    this.reindex('unmatched', record.uid, keysBefore, unmatchedKeys(this, record));
    announceRecord(this.announce, record);
  }

  drop(record: ObjectRecord): void {
    for (const [name, keysOf] of INDEX_RULES) this.reindex(name, record.uid, keysOf(record), []);
    this.reindex('unmatched', record.uid, unmatchedKeys(this, record), []);
    this.arriveOrLeave(record, -1, () => this.unfile(record));
    announceRecord(this.announce, record);
  }

  private file(record: ObjectRecord): void {
    this.byUid.set(record.uid, record);
    const byNamespace = this.byKind.get(record.groupKind) ?? new Map<string, ByName>();
    const byName = byNamespace.get(record.namespace ?? '') ?? new Map<string, ObjectRecord>();
    const before = byName.get(record.name);
    if (!before || isTerminating(before) !== isTerminating(record)) this.directories.delete(byName);
    this.byKind.set(
      record.groupKind,
      byNamespace.set(record.namespace ?? '', byName.set(record.name, record)),
    );
  }

  private unfile(record: ObjectRecord): void {
    this.byUid.delete(record.uid);
    const byNamespace = this.byKind.get(record.groupKind);
    const byName = byNamespace?.get(record.namespace ?? '');
    if (byName?.delete(record.name)) this.directories.delete(byName);
    if (byName?.size === 0) byNamespace?.delete(record.namespace ?? '');
    if (byNamespace?.size === 0) this.byKind.delete(record.groupKind);
  }

  /** An owner's coming or going decides whether the references to it match. */
  private arriveOrLeave(record: ObjectRecord, step: 1 | -1, apply: () => void): void {
    const dependents = [...(this.index('dependents').get(record.uid) ?? [])].flatMap((uid) => {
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
      const uids = index.get(key);
      uids?.delete(uid);
      if (uids?.size === 0 && index.delete(key)) this.announce(topic.indexKeys(name));
      this.announce(topic.index(name, key));
    }
    for (const key of after) {
      const uids = index.get(key);
      if (uids) uids.add(uid);
      else {
        index.set(key, new Set([uid]));
        this.announce(topic.indexKeys(name));
      }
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
