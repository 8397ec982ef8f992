import { Overlay } from '@/lib/graph/overlay';
import type { RecordSet } from '@/lib/graph/records';
import type { Deletion } from '@/lib/model/history/deletion';
import type { Since } from '@/lib/model/history/past';
import { NAMESPACE, placeOf } from '@/lib/model/objects/kinds';
import { finalizersOf, type ObjectRecord } from '@/lib/model/objects/record';
import type { DeletionReader } from '@/lib/storage/journal/reader';
import type { StoredState } from '@/lib/storage/journal/rows';
import { type Departures, hasSameOwnership } from './departures';

export interface Undone {
  overlay: Overlay;
  /** By UID, for the objects that are not now as they were. */
  since: Map<string, Since>;
}

export interface Recorded {
  records: RecordSet;
  departures: Departures;
  reader: DeletionReader | undefined;
}

function unstoredStates({ states }: Departures): StoredState[] {
  return states.map(({ object, ...state }) => ({ ...state, uid: object.uid }));
}

/** By UID: what the first write after the moment replaced. */
function firstAfter(moment: number, states: readonly StoredState[]): Map<string, StoredState> {
  const newestFirst = states
    .filter(({ until }) => until > moment)
    .sort((a, b) => b.until - a.until || Number(b.resourceVersion) - Number(a.resourceVersion));
  return new Map(newestFirst.map((state) => [state.uid, state]));
}

/** Its facts are left out, since they are of another time. */
function asAt(
  moment: number,
  { record, began }: Pick<Deletion, 'record'> & Partial<Deletion>,
  state?: StoredState,
): ObjectRecord {
  return {
    ...record,
    owners: state?.owners ?? record.owners,
    finalizers: state?.finalizers ?? finalizersOf(record),
    deletedAt: began && began.at <= moment ? began.at : undefined,
    gracePeriodSeconds: undefined,
    facts: undefined,
    links: undefined,
  };
}

function presentIn(records: RecordSet, places: readonly string[] | undefined): ObjectRecord[] {
  if (!places) return [...records.all()];
  return places.flatMap((place) =>
    [...records.inNamespace(place), records.named(NAMESPACE, undefined, place)].flatMap((record) =>
      record && placeOf(record) === place ? record : [],
    ),
  );
}

/** The present, with all that was recorded after a moment undone: in some places, or in all. */
export async function undoneTo(
  moment: number,
  places: readonly string[] | undefined,
  { records, departures, reader }: Recorded,
): Promise<Undone> {
  // A state may be stored, and leave memory, while storage is being read.
  const early = unstoredStates(departures);
  const stored = (await reader?.outlived(moment, places)) ?? [];
  const storedStates = (await reader?.statesAfter(moment, places)) ?? [];
  const states = firstAfter(moment, [...storedStates, ...early, ...unstoredStates(departures)]);

  const [overlay, since] = [new Overlay(records), new Map<string, Since>()];
  for (const record of presentIn(records, places)) {
    const { uid } = record;
    if (departures.createdAt(record) > moment) overlay.drop(record);
    else if (states.has(uid) || record.deletedAt !== undefined) {
      const then = asAt(moment, departures.of(uid) ?? { record }, states.get(uid));
      overlay.put(then);
      if (
        !hasSameOwnership(record, then) ||
        (record.deletedAt === undefined) !== (then.deletedAt === undefined)
      )
        since.set(uid, 'changed');
    }
  }
  const gone = [...departures.recent.values(), ...stored]
    .filter(({ record, gone }) => record.createdAt <= moment && gone && gone.at > moment)
    .filter(({ record }) => !records.get(record.uid) && (places?.includes(placeOf(record)) ?? true))
    .sort((a, b) => b.record.createdAt - a.record.createdAt);
  for (const deletion of gone) {
    const { groupKind, namespace, name, uid } = deletion.record;
    // One that went in a gap had gone by the time that its successor came.
    if (overlay.named(groupKind, namespace, name)) continue;
    overlay.restore(asAt(moment, deletion, states.get(uid)));
    since.set(uid, 'gone');
  }
  return { overlay, since };
}
