import type { FieldManager } from '@/lib/model/objects/record';
import { fields, isJson, items, type Json, parseJson, text, time } from '@/lib/kube/connect/json';
import { EMPTY, Pool, shared, sharedList } from './pool';

const STATUS_DEPTH = 3;
const FIELD_NAME = /^f:[A-Za-z]\w*$/;

/** A status field's path, and those below it that have been met. Walking these builds no strings. */
interface StatusPath {
  path: string;
  /** `null` for a key that differs from object to object, such as an IP, and so ends the path. */
  below: Map<string, StatusPath | null>;
}

const MAX_STATUS_PATHS = 20_000;
let statusRoot: StatusPath = { path: '', below: new Map() };
let statusPathCount = 0;

function pathBelow(parent: string, key: string): string | undefined {
  if (FIELD_NAME.test(key)) return parent ? `${parent}.${key.slice(2)}` : key.slice(2);
  const type = key.startsWith('k:') ? text(fields(parseJson(key.slice(2))).type) : undefined;
  return type === undefined ? undefined : `${parent}[${type}]`;
}

function step(parent: StatusPath, key: string): StatusPath | null {
  let child = parent.below.get(key);
  if (child === undefined) {
    const path = pathBelow(parent.path, key);
    child = path === undefined ? null : { path, below: new Map() };
    parent.below.set(key, child);
    statusPathCount++;
  }
  return child;
}

function collectStatus(set: Json, at: StatusPath, depth: number, found: string[]): void {
  const before = found.length;
  if (depth < STATUS_DEPTH) {
    for (const key in set) {
      const child = step(at, key);
      if (child) collectStatus(fields(set[key]), child, depth + 1, found);
    }
  }
  if (found.length === before && depth > 0) found.push(at.path);
}

const statusLists = new Pool<readonly string[]>(1024);

function statusFieldsIn(set: unknown): readonly string[] | undefined {
  if (!isJson(set)) return undefined;
  if (statusPathCount > MAX_STATUS_PATHS) [statusRoot, statusPathCount] = [{ path: '', below: new Map() }, 0];
  const found: string[] = [];
  collectStatus(set, statusRoot, 0, found);
  return found.length === 0 ? undefined : statusLists.share(found.join(), () => [...new Set(found)].sort());
}

const memberLists = new Pool<readonly string[]>(1024);

/** The members of a set: `v:"name"` for a finalizer, `k:{"uid":"…"}` for an owner reference. */
function membersOf(set: unknown): readonly string[] | undefined {
  if (!isJson(set)) return undefined;
  const keys = Object.keys(set);
  const members = memberLists.share(keys.join(), () =>
    sharedList(
      keys.flatMap((key) => {
        const member = key === '.' ? undefined : parseJson(key.slice(2));
        return text(isJson(member) ? member.uid : member) ?? [];
      }),
    ),
  );
  return members.length === 0 ? undefined : members;
}

type Claims = Pick<FieldManager, 'finalizers' | 'owners' | 'statusFields'>;

function claimsIn(fieldsV1: unknown): Claims {
  const set = fields(fieldsV1);
  const metadata = fields(set['f:metadata']);
  return {
    finalizers: membersOf(metadata['f:finalizers']),
    owners: membersOf(metadata['f:ownerReferences']),
    statusFields: statusFieldsIn(set['f:status']),
  };
}

/** Most of a set is its spec, which is left unread if nothing of use can come after its start. */
function parseWithoutSpec(source: string): unknown {
  const at = source.indexOf(',"f:spec":');
  const isLast = at > 0 && !source.includes('"f:status"', at) && !source.includes('"f:metadata"', at);
  // A cut at any level but the top leaves a brace open.
  return (isLast && parseJson(`${source.slice(0, at)}}`)) || parseJson(source);
}

/** Protobuf brings `fieldsV1` as text. It is most of the metadata, and siblings have the same, so it is parsed once. */
const recentClaims: { source: string; claims: Claims }[] = [];
const RECENT_CLAIMS = 16;

function claimsInText(source: string): Claims {
  // Comparing a few long texts is quicker than hashing one.
  const known = recentClaims.findIndex((recent) => recent.source === source);
  const [recent = { source, claims: claimsIn(parseWithoutSpec(source)) }] =
    known < 0 ? [] : recentClaims.splice(known, 1);
  if (recentClaims.unshift(recent) > RECENT_CLAIMS) recentClaims.pop();
  return recent.claims;
}

function managerOf({ manager, time: at, subresource, fieldsV1 }: Json): FieldManager {
  const claims = typeof fieldsV1 === 'string' ? claimsInText(fieldsV1) : claimsIn(fieldsV1);
  return {
    name: shared(text(manager) ?? ''),
    at: time(at),
    subresource: shared(text(subresource)),
    finalizers: claims.finalizers,
    owners: claims.owners,
    statusFields: claims.statusFields,
  };
}

/** Their lists are pooled, so equal ones are nearly always the same one. */
function isSame(a: FieldManager, b: FieldManager): boolean {
  return (
    a.at === b.at &&
    a.name === b.name &&
    a.subresource === b.subresource &&
    a.finalizers === b.finalizers &&
    a.owners === b.owners &&
    a.statusFields === b.statusFields
  );
}

/** Siblings arrive one after another, and were mostly written by one manager within one second. */
let previous: readonly FieldManager[] = EMPTY;

export function managersOf(managedFields: unknown): readonly FieldManager[] {
  const managers = items(managedFields).map((entry) => {
    const manager = managerOf(entry);
    return previous.find((other) => isSame(manager, other)) ?? manager;
  });
  if (managers.length === 0) return EMPTY;
  if (managers.length !== previous.length || managers.some((manager, at) => manager !== previous[at]))
    previous = managers;
  return previous;
}
