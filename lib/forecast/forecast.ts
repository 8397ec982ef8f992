import { resolveReference } from '@/lib/graph/references';
import type { Forecast } from '@/lib/model/forecast';
import type { ObjectRecord } from '@/lib/model/record';
import { compareRefs, compareText, type Ref, refOf } from '@/lib/model/ref';
import { say } from '@/lib/model/sentence';
import type { Steps } from '@/lib/model/steps';
import { blindSpots } from './blind-spots';
import { hangsOf } from './hangs';
import { runOrderings } from './orderings';
import type { Simulation } from './simulation';
import type { World } from './world';

const LISTED = 1000;
const HANGS = 20;

type Lists = Record<keyof Forecast['counts'], ObjectRecord[]>;

export interface Prediction {
  /** Cut, and of only what the viewer may see. */
  forecast: Forecast;
  /** Whole, for the checks and the digest. */
  lists: Lists;
}

/** Those that stay though they lose a reference or an owner, by UID, each with an owner that it keeps. */
function survivorsOf(simulation: Simulation): Map<string, ObjectRecord | undefined> {
  const { subjects, world } = simulation;
  const isLeaving = (uid: string): boolean => (subjects.get(uid)?.fate ?? 'stays') !== 'stays';
  const survivors = new Map<string, ObjectRecord | undefined>();
  for (const { record, owners, fate, involved } of subjects.values()) {
    if (!involved || fate !== 'stays') continue;
    const kept = owners.filter(({ uid }) => !isLeaving(uid));
    if (record.owners.every(({ uid }) => kept.some((owner) => owner.uid === uid))) continue;
    const resolutions = kept.map((reference) => resolveReference(world.graph, record, reference));
    survivors.set(record.uid, resolutions.find(({ state }) => state === 'valid')?.owner);
  }
  return survivors;
}

function countsOf({ gone, stuck, uncertain, survivors }: Lists): Forecast['counts'] {
  return { gone: gone.length, stuck: stuck.length, uncertain: uncertain.length, survivors: survivors.length };
}

function total(counts: Forecast['counts']): number {
  return counts.gone + counts.stuck + counts.uncertain + counts.survivors;
}

function countByKind(lists: Lists): Forecast['kinds'] {
  const rows = new Map<string, Forecast['kinds'][number]>();
  for (const [column, records] of Object.entries(lists) as [keyof Lists, ObjectRecord[]][]) {
    for (const { kind } of records) {
      const row = rows.get(kind) ?? { kind, gone: 0, stuck: 0, uncertain: 0, survivors: 0 };
      row[column] += 1;
      rows.set(kind, row);
    }
  }
  return [...rows.values()].sort((a, b) => total(b) - total(a) || compareText(a.kind, b.kind));
}

/** What Kubernetes will make of the world's writes. The same graph always gives the same forecast. */
export function* predict(world: World, sees: (object: Ref) => boolean): Steps<Prediction> {
  const { settled, afterwards, hangs, survivors } = yield* runOrderings(world, (simulation) => ({
    hangs: hangsOf(simulation, ({ record }) => sees(record)),
    survivors: survivorsOf(simulation),
  }));
  const targets = new Set(world.writes.map(({ target }) => target.uid));
  const inOrder = (records: ObjectRecord[]): ObjectRecord[] => {
    const { first = [], rest = [] } = Object.groupBy(records, ({ uid }) =>
      targets.has(uid) ? 'first' : 'rest',
    );
    return [...first.sort(compareRefs), ...rest.sort(compareRefs)];
  };

  yield;
  const reached = inOrder(settled.reached());
  const lists: Lists = { gone: [], stuck: [], uncertain: [], survivors: [] };
  for (const record of reached) {
    const fate = settled.fateOf(record.uid) ?? 'stays';
    if (fate !== 'stays') lists[fate].push(record);
    else if (survivors.has(record.uid)) lists.survivors.push(record);
  }
  const shown: Lists = {
    gone: lists.gone.filter(sees),
    stuck: lists.stuck.filter(sees),
    uncertain: lists.uncertain.filter(sees),
    survivors: lists.survivors.filter(sees),
  };
  const cut = (records: ObjectRecord[]): Ref[] => records.slice(0, LISTED).map(refOf);

  yield;
  const later = inOrder(afterwards?.reached() ?? []).filter(
    (record) => sees(record) && settled.fateOf(record.uid) !== 'gone',
  );
  const goneLater = later.filter((record) => afterwards?.fateOf(record.uid) === 'gone');
  const stuckLater = later.filter((record) => afterwards?.fateOf(record.uid) === 'stuck');

  const unseen = blindSpots(world, [...lists.gone, ...lists.stuck, ...lists.uncertain]);
  if (total(countsOf(shown)) < total(countsOf(lists))) {
    unseen.push(say`It also reaches objects that you may not see, which are neither listed nor counted.`);
  }
  const forecast: Forecast = {
    gone: cut(shown.gone),
    stuck: cut(shown.stuck),
    uncertain: cut(shown.uncertain),
    survivors: shown.survivors.slice(0, LISTED).map((record) => {
      const owner = survivors.get(record.uid);
      return { object: refOf(record), keptBy: owner && refOf(owner) };
    }),
    counts: countsOf(shown),
    kinds: countByKind(shown),
    hangs: hangs.slice(0, HANGS),
    afterwards: afterwards && {
      gone: cut(goneLater),
      goneCount: goneLater.length,
      stuck: cut(stuckLater),
      stuckCount: stuckLater.length,
    },
    unseen,
  };
  return { forecast, lists };
}
