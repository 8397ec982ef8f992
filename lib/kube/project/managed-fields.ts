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

export function managersOf(managedFields: unknown): readonly FieldManager[] {
  const entries = items(managedFields);
  if (entries.length === 0) return EMPTY;
  return entries.map((entry) => {
    const set = fields(entry.fieldsV1);
    const metadata = fields(set['f:metadata']);
    return {
      name: shared(text(entry.manager) ?? ''),
      at: time(entry.time),
      subresource: shared(text(entry.subresource)),
      finalizers: membersOf(metadata['f:finalizers']),
      owners: membersOf(metadata['f:ownerReferences']),
      statusFields: statusFieldsIn(set['f:status']),
    };
  });
}
