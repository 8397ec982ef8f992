import type { Steps } from '@/lib/async/steps';
import { fields, isJson, type Json, text } from '@/lib/kube/connect/json';
import { project } from '@/lib/kube/project/project';
import { Problem } from '@/lib/model/errors/problem';
import { CRD, type KindInfo, NAMESPACE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { type GroupKind, groupKindOf } from '@/lib/model/objects/ref';
import { Clock } from './clock';
import type { Budget } from './limits';
import { Listing } from './listing';
import type { Omissions } from './omissions';
import { isSequence } from './parse/entries';
import { type PathHints, type Type, typeOf } from './path-hints';
import { repeatedUids } from './repeated-uids';
import { SavedSignals } from './saved-signals';
import { definedKind } from './served-kinds';

/** Their times tell the dump's clock, but they are no part of the graph. */
const PASSING_KINDS = [
  'ComponentStatus',
  'Event',
  'Event.events.k8s.io',
  'PodMetrics.metrics.k8s.io',
  'NodeMetrics.metrics.k8s.io',
];
const WATCH_EVENTS = ['ADDED', 'MODIFIED', 'DELETED'];
/** Each stands where a list was asked for. */
const ANSWERS: Partial<Record<string, string>> = {
  Status: 'an error that the API server answered with',
  Table: 'a table, as the API server renders it',
};

/** The list that an object stands in. */
interface Within {
  type?: Type;
  listing: Listing;
  /** An entry was left out whose kind is not known, so any kind may lack one. */
  isSpoilt?: boolean;
}

function isList(document: Json): boolean {
  if (fields(document.metadata).uid) return false;
  return isSequence(document.items) || (text(document.kind)?.endsWith('List') === true && !document.items);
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
  /** Some objects of these were passed over, so they are complete nowhere. */
  readonly spoiltKinds = new Set<GroupKind>();
  readonly signals: SavedSignals;
  readonly clock = new Clock();
  private readonly byName = new Map<string, ObjectRecord>();
  private readonly deletedUids = new Set<string>();
  private readonly lists: Listing[] = [];

  constructor(
    private readonly budget: Budget,
    private readonly omissions: Omissions,
  ) {
    this.signals = new SavedSignals(budget);
  }

  /** Those that hold all that they were asked for. */
  get listings(): Listing[] {
    return this.lists.filter((listing) => listing.isComplete(this.resourceLists.length > 0));
  }

  *add(value: unknown, file: PathHints, within?: Within): Steps {
    yield;
    if (isSequence(value)) yield* this.addEntries(value, file, { listing: new Listing('array', file.place) });
    else if (!isJson(value)) this.addOther(undefined, file, within);
    else if (value.kind === 'APIResourceList') {
      this.budget.keep(value);
      this.resourceLists.push(value);
    } else if (isList(value)) yield* this.addList(value, file);
    else if (isJson(value.object) && WATCH_EVENTS.includes(text(value.type) ?? '')) {
      if (value.type === 'DELETED') this.deletedUids.add(text(fields(value.object.metadata).uid) ?? '');
      this.addObject(value.object, file);
    } else if (isJson(value.metadata) && !ANSWERS[text(value.kind) ?? ''])
      this.addObject(value, file, within);
    else this.addOther(ANSWERS[text(value.kind) ?? ''], file, within);
  }

  /** Ends the reading, since only then is it known which UIDs repeat. */
  finish(): ObjectRecord[] {
    const { omissions } = this;
    const all = Array.from(this.byName.values(), (record) => this.clock.caughtUp(record));
    const repeated = repeatedUids(all);
    return all.filter(({ uid, groupKind, owners }) => {
      for (const owner of owners) if (repeated.has(owner.uid)) this.spoiltKinds.add(groupKindOf(owner));
      if (repeated.has(uid)) {
        this.spoiltKinds.add(groupKind);
        omissions.add('object', 'UIDs repeat among different objects, as when they are masked');
      } else if (this.deletedUids.has(uid)) omissions.add('object', 'deleted by the end of the watch');
      else return true;
      return false;
    });
  }

  private *addList(list: Json, file: PathHints): Steps {
    const kind = text(list.kind)?.replace(/List$/, '');
    const type = typeOf({ apiVersion: list.apiVersion, kind }, () => undefined);
    const listing = new Listing(type ? 'typed' : list.kind === 'List' ? 'kubectl' : 'array', file.place);
    if (type) listing.namespaces.set(groupKindOf(type), new Set());
    // A `continue` token marks one page of a longer list.
    const isSpoilt = text(fields(list.metadata).continue) !== undefined;
    yield* this.addEntries(isSequence(list.items) ? list.items : [], file, { type, listing, isSpoilt });
  }

  private *addEntries(entries: Iterable<unknown>, file: PathHints, within: Within): Steps {
    const { listing } = within;
    let isEmpty = true;
    for (const entry of entries) {
      isEmpty = false;
      yield* this.add(entry, file, within);
    }
    if (isEmpty && !within.type && file.type) listing.namespaces.set(groupKindOf(file.type), new Set());
    if (!within.isSpoilt && listing.namespaces.size > 0) this.lists.push(listing);
  }

  private addOther(what: string | undefined, { path }: PathHints, within?: Within): void {
    if (within) within.isSpoilt = true;
    if (what) this.omissions.addBlinding('document', what, path);
    else this.omissions.add('document', 'JSON or YAML that is no Kubernetes object', path);
  }

  private addObject(object: Json, file: PathHints, within?: Within): void {
    const { omissions } = this;
    const metadata = fields(object.metadata);
    const type = typeOf(object, () => within?.type ?? file.typeFor(object));
    // Read as it stands, it would have no owners and no deletion.
    const isRenamed = 'resource_version' in metadata || 'creation_timestamp' in metadata;
    if (isRenamed || (!type && metadata.uid)) {
      if (within) within.isSpoilt = true;
      const why = isRenamed
        ? 'fields in snake_case, as a Python client’s to_dict() gives them'
        : object.kind
          ? 'their kind is mistyped, or lacks its apiVersion'
          : 'neither they nor their path say what kind they are';
      omissions.addBlinding('object', why, file.path);
      return;
    }
    const record = type && project(object, type);
    if (record) this.clock.add(object, record);
    if (record && PASSING_KINDS.includes(record.groupKind)) {
      this.signals.add(record, object);
      omissions.add(
        'object',
        'Events, metrics and the like, of which only times and warnings are read',
        file.path,
      );
    } else if (record?.uid && record.name) {
      within?.listing.add(record, object);
      this.keep(record, object, file);
    } else {
      // A manifest that lies beside a dump takes nothing from it.
      if (record && (within || metadata.resourceVersion)) this.spoiltKinds.add(record.groupKind);
      else if (within) within.isSpoilt = true;
      omissions.add(
        'object',
        'without a UID or a name, such as manifests that were never applied',
        file.path,
      );
    }
  }

  /** Of an object that was saved twice, the later copy stays. */
  private keep(record: ObjectRecord, object: Json, { path }: PathHints): void {
    const key = `${record.groupKind}/${record.namespace ?? ''}/${record.name}`;
    const other = this.byName.get(key);
    if (other) {
      if (key === `${NAMESPACE}//kube-system` && other.uid !== record.uid)
        throw new Problem(422, `${path} is from another cluster than the rest: kube-system has two UIDs.`);
      this.omissions.add('object', 'saved twice, so the later copy counts', path);
      if (!isNewer(record, other)) return;
    }
    const defined = record.groupKind === CRD ? definedKind(object) : undefined;
    this.budget.keep([record, defined]);
    this.byName.set(key, record);
    this.signals.add(record, object);
    if (defined) this.definedKinds.push(defined);
  }
}
