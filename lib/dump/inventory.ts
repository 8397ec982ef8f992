import { fields, isJson, items, type Json, text } from '@/lib/kube/connect/json';
import { project } from '@/lib/kube/project/project';
import {
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  CRD,
  type KindInfo,
  LEASE,
  ROLE,
  ROLE_BINDING,
  SERVICE_ACCOUNT,
} from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { type GroupKind, groupKindOf } from '@/lib/model/objects/ref';
import { builtInKindNamed } from './built-in-kinds';
import { newestTimeIn } from './clock';
import { SavedSignals } from './saved-signals';
import { definedKind } from './served-kinds';

interface Type {
  apiVersion: string;
  kind: string;
}

/** One list in a file: the only kind of evidence that there were no other objects. */
export interface Listing {
  /** The names in its file's path, innermost first, without the one that names its kind. */
  place: string[];
  /** For each of its kinds, the namespaces that its objects were in. A kind without objects has none. */
  namespaces: Map<GroupKind, Set<string>>;
}

/** Their times tell the dump's clock, but they are no part of the graph. */
const PASSING_KINDS = [
  'Event',
  'Event.events.k8s.io',
  'PodMetrics.metrics.k8s.io',
  'NodeMetrics.metrics.k8s.io',
];
/** Every cluster has some of these, and a verdict of `dead` rests on having seen them all. */
const NEVER_EMPTY = [SERVICE_ACCOUNT, LEASE, ROLE, ROLE_BINDING, CLUSTER_ROLE, CLUSTER_ROLE_BINDING];
const UNTYPED = /^(PartialObjectMetadata)?(List)?$/;

function isList(document: unknown): document is Json {
  if (!isJson(document) || fields(document.metadata).uid) return false;
  return Array.isArray(document.items) || (text(document.kind)?.endsWith('List') === true && !document.items);
}

/** What a file's path says: `pods/default.json`, `default/pods.json` and `pods.json` all hold Pods. */
function readPath(path: string): { type?: Type; place: string[] } {
  const names = path
    .replace(/(\.(json|jsonl|ndjson|ya?ml|txt|gz))+$/i, '')
    .split('/')
    .reverse();
  const [ofFile, ofFolder] = names.slice(0, 2).map(builtInKindNamed);
  // In `pods/secrets.json` the file is named after a namespace.
  const index = ofFolder?.namespaced || (ofFolder && !ofFile) ? 1 : 0;
  const type = index === 1 ? ofFolder : ofFile;
  return { type, place: type ? names.toSpliced(index, 1) : names };
}

function typeOf(object: Json, fallback: Type | undefined): Type | undefined {
  const kind = text(object.kind) ?? '';
  if (UNTYPED.test(kind)) return fallback && { apiVersion: fallback.apiVersion, kind: fallback.kind };
  const apiVersion =
    text(object.apiVersion) ?? (kind === fallback?.kind ? fallback : builtInKindNamed(kind))?.apiVersion;
  return apiVersion ? { apiVersion, kind } : undefined;
}

function isNewer(record: ObjectRecord, other: ObjectRecord): boolean {
  return record.uid === other.uid
    ? Number(record.resourceVersion) > Number(other.resourceVersion)
    : record.createdAt > other.createdAt;
}

/** Gathers what the documents of kubectl and of bundles hold. Each object is cut to its record on arrival. */
export class Inventory {
  /** From CustomResourceDefinitions. */
  readonly definedKinds: KindInfo[] = [];
  /** Discovery's answers, which a support bundle has. */
  readonly resourceLists: Json[] = [];
  /** Objects that were passed over, by what they lack. */
  readonly lacking = { uid: 0, kind: 0 };
  readonly signals = new SavedSignals();
  newestTime = 0;
  private readonly byName = new Map<string, ObjectRecord>();
  private readonly lists: (Listing & { mayBeRefusalOf?: GroupKind })[] = [];

  get records(): ObjectRecord[] {
    return [...this.byName.values()];
  }

  /** kubectl prints an empty list when it is refused too, so one is not believed against other evidence. */
  get listings(): Listing[] {
    const owners = this.records.flatMap((record) => record.owners.map(groupKindOf));
    const mustExist = new Set<GroupKind | undefined>([...NEVER_EMPTY, ...owners]);
    return this.lists.filter(({ mayBeRefusalOf }) => !mustExist.has(mayBeRefusalOf));
  }

  addFile(path: string, documents: unknown[]): void {
    const { type, place } = readPath(path);
    const loose: Json[] = [];
    let isListed = false;
    for (const document of documents) {
      isListed ||= Array.isArray(document);
      for (const part of items([document].flat())) {
        if (part.kind === 'APIResourceList') this.resourceLists.push(part);
        else if (isList(part)) this.addList(part, type, place);
        else loose.push(part);
      }
    }
    if (loose.length === 0) return;
    const listing = this.addObjects(loose, type);
    // One object that was saved by itself says nothing about the others of its kind.
    if (listing && (isListed || loose.length > 1)) this.lists.push({ place, namespaces: listing });
  }

  private addList(list: Json, typeOfPath: Type | undefined, place: string[]): void {
    const type = typeOf({ ...list, kind: text(list.kind)?.replace(/List$/, '') }, typeOfPath);
    const [lists, objects] = [
      items(list.items).filter(isList),
      items(list.items).filter((item) => !isList(item)),
    ];
    for (const inner of lists) this.addList(inner, undefined, place);
    const namespaces = this.addObjects(objects, type);
    // A `continue` token marks one page of a longer list.
    if (!namespaces || text(fields(list.metadata).continue)) return;
    const emptyKind = type && lists.length + objects.length === 0 ? groupKindOf(type) : undefined;
    if (emptyKind) namespaces.set(emptyKind, new Set());
    this.lists.push({ place, namespaces, mayBeRefusalOf: list.kind === 'List' ? emptyKind : undefined });
  }

  /** Nothing if an object was left out whose kind is not known, since any kind may then lack one. */
  private addObjects(objects: Json[], fallback: Type | undefined): Listing['namespaces'] | undefined {
    const namespaces: Listing['namespaces'] = new Map();
    const incomplete = new Set<GroupKind | undefined>();
    for (const object of objects) {
      if (!isJson(object.metadata)) continue;
      const type = typeOf(object, fallback);
      const record = type && project(object, type);
      if (!record?.uid || !record.name) {
        this.lacking[record ? 'uid' : 'kind']++;
        incomplete.add(record?.groupKind);
        continue;
      }
      this.newestTime = Math.max(this.newestTime, newestTimeIn(object, record));
      this.signals.add(record, object);
      if (PASSING_KINDS.includes(record.groupKind)) continue;
      this.keep(record, object);
      const ofKind = namespaces.get(record.groupKind) ?? new Set();
      namespaces.set(record.groupKind, record.namespace ? ofKind.add(record.namespace) : ofKind);
    }
    for (const groupKind of incomplete) if (groupKind) namespaces.delete(groupKind);
    return incomplete.has(undefined) ? undefined : namespaces;
  }

  /** Of an object that was saved twice, the later copy stays. */
  private keep(record: ObjectRecord, object: Json): void {
    const key = `${record.groupKind}/${record.namespace ?? ''}/${record.name}`;
    const other = this.byName.get(key);
    if (other && !isNewer(record, other)) return;
    this.byName.set(key, record);
    const defined = record.groupKind === CRD ? definedKind(object) : undefined;
    if (defined) this.definedKinds.push(defined);
  }
}
