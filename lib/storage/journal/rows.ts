// How a deletion is packed into a row. A million are kept, so each byte counts. Only add at the end of a tuple.
import { hash } from 'node:crypto';
import {
  type Deletion,
  DELETION_REASONS,
  type EarlierState,
  type Moment,
  type Requester,
} from '@/lib/model/history/deletion';
import { NAMESPACE, placeOf } from '@/lib/model/objects/kinds';
import { finalizersOf, type Labels, type OwnerReference } from '@/lib/model/objects/record';
import { apiGroupOf, kindNameOf } from '@/lib/model/objects/ref';
import { onlyMarksOf } from '@/lib/model/relations/only-marks';
import type { JournalTables } from './schema';

type Row = JournalTables['deletions'];
/** `flags`: 1 for the controller, 2 for a blocking reference. */
type PackedOwner = [apiVersion: string, kind: string, name: string, uid: string, flags: number];

/** Times are milliseconds before `gone_at` or, while that is null, before `created_at`. */
interface Rare {
  /** The length of the range in which it began, and of that in which it went. */
  b?: number;
  g?: number;
  /** When it began to wait in the foreground. */
  w?: number;
  /** Its reason is unsettled. */
  u?: 1;
  /** Its parent, unless that is the root. */
  p?: string;
  f?: readonly string[];
  l?: Labels;
  a?: Labels;
}
type Rest = [uid: string, version: string, reason: number, began: number, owners: PackedOwner[], rare: Rare];

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;

/** As many bits as a number holds exactly. Two among a million UIDs share one with odds of 1 in 18,000. */
export function idOf(uid: string): number {
  const digest = hash('md5', uid);
  return Number.parseInt(digest.slice(0, 13), 16) * 2 + (digest.charCodeAt(13) & 1);
}

function packUid(uid: string): string {
  return UUID.test(uid) ? Buffer.from(uid.replaceAll('-', ''), 'hex').toString('base64url') : `=${uid}`;
}

function unpackUid(packed: string): string {
  if (packed.startsWith('=')) return packed.slice(1);
  return Buffer.from(packed, 'base64url')
    .toString('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function packOwner({
  apiVersion,
  kind,
  name,
  uid,
  controller,
  blockOwnerDeletion,
}: OwnerReference): PackedOwner {
  return [apiVersion, kind, name, packUid(uid), Number(controller) + 2 * Number(blockOwnerDeletion)];
}

function unpackOwner([apiVersion, kind, name, uid, flags]: PackedOwner): OwnerReference {
  const [controller, blockOwnerDeletion] = [(flags & 1) > 0, (flags & 2) > 0];
  return { apiVersion, kind, name, uid: unpackUid(uid), controller, blockOwnerDeletion };
}

function lengthOf(moment: Moment | undefined): number | undefined {
  return moment?.earliest === undefined ? undefined : moment.at - moment.earliest;
}

function momentAt(at: number, length: number | undefined): Moment {
  return length === undefined ? { at } : { at, earliest: at - length };
}

export function rowOf(
  { record, began, waitsSince, gone, origin }: Deletion,
  filing: Pick<Row, 'journal' | 'at' | 'routine'>,
): Row {
  const { uid, apiVersion, groupKind, name, createdAt } = record;
  const { parentUid, cascade } = origin;
  const base = gone?.at ?? createdAt;
  const finalizers = finalizersOf(record);
  // What has an owner is shown under that, whatever manages it.
  const marks = record.owners.length === 0 ? onlyMarksOf(record) : undefined;
  const rest: Rest = [
    packUid(uid),
    apiVersion.slice(apiVersion.indexOf('/') + 1),
    DELETION_REASONS.indexOf(origin.reason),
    base - began.at,
    record.owners.map(packOwner),
    {
      b: lengthOf(began),
      g: lengthOf(gone),
      w: waitsSince && base - waitsSince.at,
      u: origin.isUnsettled ? 1 : undefined,
      p: parentUid === undefined || idOf(parentUid) === cascade ? undefined : packUid(parentUid),
      f: finalizers.length > 0 ? finalizers : undefined,
      l: marks?.labels,
      a: marks?.annotations,
    },
  ];
  return {
    ...filing,
    id: parentUid === undefined ? cascade : idOf(uid),
    cascade_id: cascade,
    kind: groupKind,
    place: placeOf(record),
    name,
    created_at: createdAt,
    gone_at: gone?.at ?? null,
    rest: JSON.stringify(rest),
    requester: null,
  };
}

/** A deletion with the place of its cascade in the journal. Its `parentUid` is absent if that is the root. */
export type FiledDeletion = Deletion & { at: number; isRoot: boolean };

export function deletionOf(row: Row): FiledDeletion {
  const [uid, version, reason, sinceBegan, owners, rare] = JSON.parse(row.rest) as Rest;
  const base = row.gone_at ?? row.created_at;
  const group = apiGroupOf(row.kind);
  return {
    at: row.at,
    isRoot: row.id === row.cascade_id,
    record: {
      apiVersion: group ? `${group}/${version}` : version,
      kind: kindNameOf(row.kind),
      groupKind: row.kind,
      namespace: row.kind === NAMESPACE || row.place === '' ? undefined : row.place,
      name: row.name,
      uid: unpackUid(uid),
      resourceVersion: '',
      createdAt: row.created_at,
      owners: owners.map(unpackOwner),
      finalizers: rare.f ?? [],
      labels: rare.l ?? {},
      annotations: rare.a ?? {},
      managers: [],
    },
    began: momentAt(base - sinceBegan, rare.b),
    waitsSince: rare.w === undefined ? undefined : { at: base - rare.w },
    gone: row.gone_at === null ? undefined : momentAt(row.gone_at, rare.g),
    origin: {
      reason: DELETION_REASONS[reason] ?? 'direct',
      isUnsettled: rare.u === 1,
      parentUid: rare.p && unpackUid(rare.p),
      cascade: row.cascade_id,
      isRoutine: row.routine === 1,
    },
    by: row.requester === null ? undefined : (JSON.parse(row.requester) as Requester),
  };
}

type State = [uid: string, owners: PackedOwner[], finalizers: readonly string[]];

export function stateRowOf(
  { object, resourceVersion, until, owners, finalizers }: EarlierState,
  journal: number,
): JournalTables['earlier_states'] {
  const state: State = [packUid(object.uid), owners.map(packOwner), finalizers];
  return {
    journal,
    id: idOf(object.uid),
    revision: resourceVersion,
    place: placeOf(object),
    created_at: object.createdAt,
    at: until,
    state: JSON.stringify(state),
  };
}

export type StoredState = Omit<EarlierState, 'object'> & { uid: string };

export function stateOf({ state, at, revision }: JournalTables['earlier_states']): StoredState {
  const [uid, owners, finalizers] = JSON.parse(state) as State;
  return {
    uid: unpackUid(uid),
    resourceVersion: revision,
    until: at,
    owners: owners.map(unpackOwner),
    finalizers,
  };
}
