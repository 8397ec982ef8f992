import { isKeptAnnotation } from '@/lib/model/objects/annotations';
import type { Labels, ObjectRecord, OwnerReference } from '@/lib/model/objects/record';
import { groupKindOf } from '@/lib/model/objects/ref';
import { count, fields, items, text, texts, time } from '@/lib/kube/connect/json';
import { managersOf } from './managed-fields';
import { EMPTY, Pool, shared, sharedList } from './pool';
import { projectFacts } from './facts';
import { projectLinks } from './links';

const NO_LABELS: Labels = Object.freeze({});
/** A kept annotation is a name or a flag. This bounds what a stray one can cost. */
const MAX_ANNOTATION_LENGTH = 512;

// Lists come sorted by name, so siblings arrive together and small pools are enough.
const labelSets = new Pool<Labels>(1024);
const ownerLists = new Pool<readonly OwnerReference[]>(1024);

function labelsOf(raw: unknown, keeps?: (key: string, value: string) => boolean): Labels {
  const all = fields(raw);
  const kept: [string, string][] = [];
  let identity = '';
  for (const key in all) {
    const value = text(all[key]) ?? '';
    if (keeps && !keeps(key, value)) continue;
    kept.push([key, value]);
    identity += `${key}\0${value}\0`;
  }
  if (kept.length === 0) return NO_LABELS;
  return labelSets.share(identity, () =>
    Object.fromEntries(kept.map(([key, value]) => [key, shared(value)])),
  );
}

function keepsAnnotation(key: string, value: string): boolean {
  return value.length <= MAX_ANNOTATION_LENGTH && isKeptAnnotation(key, value);
}

function ownersOf(raw: unknown): readonly OwnerReference[] {
  const owners = items(raw).map((reference) => ({
    apiVersion: shared(text(reference.apiVersion) ?? ''),
    kind: shared(text(reference.kind) ?? ''),
    name: text(reference.name) ?? '',
    uid: shared(text(reference.uid) ?? ''),
    controller: reference.controller === true,
    blockOwnerDeletion: reference.blockOwnerDeletion === true,
  }));
  return owners.length === 0 ? EMPTY : ownerLists.share(JSON.stringify(owners), () => owners);
}

/**
 * The compact record of an object, whole or metadata only. `type` is given apart, since list items and
 * metadata-only answers do not carry theirs. Never throws: a missing name or UID comes out as `''`.
 */
export function project(raw: unknown, type: { apiVersion: string; kind: string }): ObjectRecord {
  const object = fields(raw);
  const metadata = fields(object.metadata);
  const groupKind = shared(groupKindOf(type));
  const links = projectLinks(object, groupKind);
  const record = {
    apiVersion: shared(type.apiVersion),
    kind: shared(type.kind),
    groupKind,
    namespace: shared(text(metadata.namespace)),
    name: text(metadata.name) ?? '',
    uid: text(metadata.uid) ?? '',
    resourceVersion: text(metadata.resourceVersion) ?? '',
    createdAt: time(metadata.creationTimestamp) ?? 0,
    deletedAt: time(metadata.deletionTimestamp),
    gracePeriodSeconds: count(metadata.deletionGracePeriodSeconds),
    owners: ownersOf(metadata.ownerReferences),
    finalizers: sharedList(texts(metadata.finalizers)),
    labels: labelsOf(metadata.labels),
    annotations: labelsOf(metadata.annotations, keepsAnnotation),
    managers: managersOf(metadata.managedFields),
    facts: projectFacts(object, groupKind),
  };
  // A spread in the literal would cost every record a spare field.
  return links ? { ...record, links } : record;
}
