import { isoTime } from '@/lib/graph/context';
import type { GraphStore } from '@/lib/graph/store';
import type { Viewer } from '@/lib/model/access/viewer';
import { Problem } from '@/lib/model/errors/problem';
import { placeOf } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { counted } from '@/lib/model/text/sentence';
import type { Journal } from './journal';
import { PastDiagnosis } from './past';
import { type Reach, reachOf } from './reach';
import { undoneTo } from './undo';

/** A moment may be given in whole seconds, and by a clock that runs a little ahead. */
const TOLERANCE_MS = 2_000;

/** What is to be looked at. The whole cluster takes longer to bring back than a namespace. */
export type Destination = { uid: string } | { namespace: string | undefined };

function doubtsAt(moment: number, { gaps, routineFrom }: Reach): string[] {
  const later = gaps.filter(({ to }) => to > moment);
  const doubts = [];
  if (later.some(({ from }) => from < moment))
    doubts.push('Nothing was watching at this moment, so this is only what was seen before and after it.');
  else if (later.length > 0) {
    doubts.push(
      `The history has ${counted(later.length, 'gap')} after this moment. What went or changed while nothing was watching may be missing.`,
    );
  }
  if (routineFrom !== undefined && moment < routineFrom)
    doubts.push(
      'The history is full, so routine churn and changes to living objects are missing this far back.',
    );
  return doubts;
}

/** A cluster-scoped owner may have dependents in any namespace. */
function leadsOutOf(place: string, { graph }: PastDiagnosis, uid: string): boolean {
  const lineage = new Set([graph.object(uid)]);
  for (const record of lineage)
    for (const owner of record?.owners ?? []) lineage.add(graph.object(owner.uid));
  const isElsewhere = (record: ObjectRecord | undefined): boolean =>
    record !== undefined && placeOf(record) !== place;
  return [...lineage, ...graph.dependents(uid)].some(isElsewhere);
}

/** The graph as it was. Rejects with a `Problem` for a moment that the history does not reach. */
export async function travel(
  { store, journal }: { store: GraphStore; journal: Journal },
  at: string,
  destination: Destination,
  viewer: Viewer,
): Promise<PastDiagnosis> {
  const [moment, now] = [Date.parse(at), store.sourceNow()];
  if (moment > now + TOLERANCE_MS)
    throw new Problem(400, `${at} is in the future. The cluster’s time is ${isoTime(now)}.`);
  const stored = await journal.stored();
  const reach = reachOf(await stored?.spans.read(), journal.spans, now);
  if (reach.from === undefined || moment < reach.from - TOLERANCE_MS) {
    const bound = reach.from === undefined ? '' : ` It reaches back to ${isoTime(reach.from)}.`;
    throw new Problem(404, `The history has nothing of ${at}.${bound}`);
  }

  const { departures } = journal;
  const recorded = { records: store.records, departures, reader: stored?.reader };
  const past = { at: isoTime(moment), doubts: doubtsAt(moment, reach) };
  const bringBack = async (place: string | undefined): Promise<PastDiagnosis> =>
    new PastDiagnosis(store, await undoneTo(moment, place ? [place, ''] : undefined, recorded), past);
  const around = async (uid: string): Promise<PastDiagnosis> => {
    const record =
      store.records.get(uid) ?? (departures.of(uid) ?? (await stored?.reader.byUids([uid]))?.[0])?.record;
    if (!record) return new PastDiagnosis(store, await undoneTo(moment, [], recorded), past);
    const place = placeOf(record);
    const near = await bringBack(place);
    return place !== '' && leadsOutOf(place, near, uid) ? bringBack(undefined) : near;
  };
  const diagnosis = await ('uid' in destination ? around(destination.uid) : bringBack(destination.namespace));
  if (viewer.restricted) {
    const restored = [...diagnosis.since.keys()].flatMap((uid) => diagnosis.graph.object(uid) ?? []);
    await viewer.review(restored);
  }
  return diagnosis;
}
