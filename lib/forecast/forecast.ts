import { resolveReference } from '@/lib/graph/references';
import type { Forecast } from '@/lib/model/actions/forecast';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, compareText, type Ref, refOf } from '@/lib/model/objects/ref';
import { listed, say } from '@/lib/model/text/sentence';
import type { Steps } from '@/lib/async/steps';
import { isRemade } from '@/lib/rules/workloads/revisions';
import { blindSpots } from './blind-spots';
import { hangsOf } from './hangs';
import { type LeftBehind, leftBehindBy } from './left-behind';
import { runOrderings, Tally } from './orderings';
import { clearHangs, letLiveControllersAct } from './settle';
import type { Simulation } from './simulation';
import type { World } from './world';

const LISTED = 1000;
const HANGS = 20;
const LARGE = 2000;

type Lists = Record<keyof Forecast['counts'], ObjectRecord[]>;

/** `now`: by Kubernetes alone. `afterwards`: once the controllers that are alive have finished. */
export const PHASES = ['now', 'afterwards', 'onceCleared'] as const;
export type Phase = (typeof PHASES)[number];

export interface Prediction {
  /** Cut, and of only what the viewer may see. */
  forecast: Forecast;
  /** Whole, for the checks and the digest. */
  lists: Lists;
  /** Each object under the first phase in which it may go. */
  going: Record<Phase, ObjectRecord[]>;
  leftBehind: LeftBehind;
  /** The UIDs of those that come and go by themselves, so that no confirmation can be held to them. */
  remade: ReadonlySet<string>;
}

/** Those that stay though they lose a reference or an owner, by UID, each with an owner that it keeps. */
function survivorsOf(simulation: Simulation): Map<string, ObjectRecord | undefined> {
  const { reached, overlay, context } = simulation;
  const isLeaving = (uid: string): boolean => reached.has(uid) && simulation.fateOf(uid) !== 'stays';
  const survivors = new Map<string, ObjectRecord | undefined>();
  for (const record of reached.values()) {
    const current = overlay.get(record.uid);
    if (!current || isTerminating(current)) continue;
    const kept = current.owners.filter(({ uid }) => !isLeaving(uid));
    if (record.owners.every(({ uid }) => kept.some((owner) => owner.uid === uid))) continue;
    const resolutions = kept.map((reference) => resolveReference(context.graph, current, reference));
    survivors.set(record.uid, resolutions.find(({ state }) => state === 'valid')?.owner);
  }
  return survivors;
}

/** The later phases. For a large deletion with no race so far, one ordering that guesses nothing stands for the rest. */
function* playOn(
  sample: readonly Simulation[],
  isRaceFree: boolean,
): Steps<{ afterwards: Tally; cleared: Tally; leftBehind: LeftBehind }> {
  const [afterwards, cleared] = [new Tally(), new Tally()];
  let leftBehind: LeftBehind | undefined;
  for (const simulation of sample) {
    yield* letLiveControllersAct(simulation);
    yield afterwards.add(simulation);
    leftBehind ??= yield* leftBehindBy(simulation);
    yield* clearHangs(simulation);
    yield cleared.add(simulation);
    if (isRaceFree && simulation.reached.size > LARGE && !simulation.hasGuessed) break;
  }
  return { afterwards, cleared, leftBehind: leftBehind ?? { holders: [], served: [] } };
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
  const { settled, worst, sample } = yield* runOrderings(world);
  const hangs = yield* hangsOf(worst, sees);
  const survivors = new Map(sample.flatMap((simulation) => [...survivorsOf(simulation)]));
  const hasAfterwards =
    hangs.some(({ clears }) => clears) || sample.some(({ awaitsOutsiders }) => awaitsOutsiders);
  const { afterwards, cleared, leftBehind } = yield* playOn(sample, settled.isUnanimous());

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
    const fate = settled.fateOf(record.uid);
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
  const going = {
    now: reached.filter(({ uid }) => settled.mayGo(uid)),
    afterwards: inOrder(
      afterwards.reached().filter(({ uid }) => afterwards.mayGo(uid) && !settled.mayGo(uid)),
    ),
    onceCleared: inOrder(
      cleared
        .reached()
        .filter(({ uid }) => cleared.mayGo(uid) && !afterwards.mayGo(uid) && !settled.mayGo(uid)),
    ),
  };
  const later = inOrder(
    afterwards.reached().filter((record) => sees(record) && settled.fateOf(record.uid) !== 'gone'),
  );
  const goneLater = later.filter(
    ({ uid }) => afterwards.fateOf(uid) === 'gone' || (afterwards.mayGo(uid) && !settled.mayGo(uid)),
  );
  const stuckLater = later.filter(({ uid }) => afterwards.fateOf(uid) === 'stuck');
  const goneLast = going.onceCleared.filter(
    (record) => sees(record) && [settled, afterwards].every((tally) => tally.fateOf(record.uid) === 'stays'),
  );

  const unseen = blindSpots(world, [...lists.gone, ...lists.stuck, ...lists.uncertain]);
  const racing = lists.stuck.filter(({ uid }) => settled.racing.has(uid));
  if (racing.length > 0)
    unseen.push(say`A race decides what holds ${listed(racing)}. The worst case is shown.`);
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
    afterwards: hasAfterwards
      ? {
          gone: cut(goneLater),
          goneCount: goneLater.length,
          stuck: cut(stuckLater),
          stuckCount: stuckLater.length,
        }
      : undefined,
    onceCleared: goneLast.length > 0 ? { gone: cut(goneLast), goneCount: goneLast.length } : undefined,
    unseen,
  };
  const remade = new Set(reached.filter((record) => isRemade(world.before, record)).map(({ uid }) => uid));
  return { forecast, lists, going, leftBehind, remade };
}
