import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { type HolderGroup, holderGroupFrom } from '@/lib/graph/holder-groups';
import type { GraphView } from '@/lib/graph/view';
import { MAX_TARGETS } from '@/lib/model/actions/action';
import type { FinalizerUse, HolderList } from '@/lib/model/api/views';
import { isTerminating } from '@/lib/model/objects/record';
import { compareText } from '@/lib/model/objects/ref';
import { compareVerdicts, type Verdict } from '@/lib/model/controllers/verdict';
import type { Viewer } from '@/lib/model/access/viewer';
import { best, countKinds, objectList, grouped, terminatingFirst } from './lists';

const LISTED_HOLDERS = 200;

interface Holders {
  key: string;
  group: HolderGroup;
  count: number;
}

/** One group's, counted without visiting them where a whole kind is in sight. Nothing if none is. */
export function holdersInSight(
  graph: GraphView,
  key: string,
  namespace: string | undefined,
  viewer: Viewer,
): Holders | undefined {
  const group = holderGroupFrom(key);
  if (namespace !== undefined && group.namespace !== namespace) return undefined;
  const count = viewer.seesKind(group.groupKind, group.namespace)
    ? graph.indexedCount('holders', key)
    : graph.indexed('holders', key).filter((record) => viewer.sees(record)).length;
  return count > 0 ? { key, group, count } : undefined;
}

export function holderGroups(graph: GraphView, namespace: string | undefined, viewer: Viewer): Holders[] {
  return graph.indexKeys('holders').flatMap((key) => holdersInSight(graph, key, namespace, viewer) ?? []);
}

function worstFirst<Item>(items: Item[], verdictOf: (item: Item) => Verdict): [Verdict, Item[]][] {
  return [...Map.groupBy(items, verdictOf)].sort(([a], [b]) => compareVerdicts(a, b));
}

/** How many holders have each verdict, by each object's own. */
function countVerdicts(diagnosis: Diagnosis, groups: Holders[], viewer: Viewer): FinalizerUse['verdicts'] {
  const counts = groups.flatMap(({ key, group, count }) => {
    const exceptions = Object.entries(diagnosis.exceptionsIn(key)).flatMap(([uid, verdict]) => {
      const record = diagnosis.graph.object(uid);
      return record && viewer.sees(record) ? { verdict, count: 1 } : [];
    });
    return [
      ...exceptions,
      { verdict: diagnosis.judgeGroup(group).verdict, count: count - exceptions.length },
    ];
  });
  return worstFirst(
    counts.filter(({ count }) => count > 0),
    ({ verdict }) => verdict,
  ).map(([verdict, alike]) => ({ verdict, holders: total(alike) }));
}

function total(groups: { count: number }[]): number {
  return groups.reduce((sum, { count }) => sum + count, 0);
}

export function finalizerUses(
  diagnosis: Diagnosis,
  namespace: string | undefined,
  viewer: Viewer,
): FinalizerUse[] {
  const { graph } = diagnosis;
  const worst = ({ verdicts }: FinalizerUse): Verdict => verdicts[0]?.verdict ?? 'alive';
  return grouped(holderGroups(graph, namespace, viewer), ({ group }) => group.finalizer)
    .map(([name, groups]) => ({
      name,
      holders: total(groups),
      terminating: graph
        .indexed('terminatingHolders', name)
        .filter(
          (record) => (namespace === undefined || record.namespace === namespace) && viewer.sees(record),
        ).length,
      kinds: countKinds(groups.map(({ group, count }) => ({ groupKind: group.groupKind, count }))),
      verdicts: countVerdicts(diagnosis, groups, viewer),
    }))
    .sort(
      (a, b) =>
        compareVerdicts(worst(a), worst(b)) ||
        Math.sign(b.terminating) - Math.sign(a.terminating) ||
        compareText(a.name, b.name),
    );
}

export function holdersOf(
  diagnosis: Diagnosis,
  { finalizer, namespace }: { finalizer: string; namespace?: string },
  viewer: Viewer,
): HolderList[] {
  const { graph } = diagnosis;
  const groups = holderGroups(graph, namespace, viewer).filter(({ group }) => group.finalizer === finalizer);
  const judged = groups.flatMap(({ key, group }) => {
    const [{ verdict }, exceptions] = [diagnosis.judgeGroup(group), diagnosis.exceptionsIn(key)];
    const holders = graph.indexed('holders', key).filter((record) => viewer.sees(record));
    return holders.map((record) => ({ record, verdict: exceptions[record.uid] ?? verdict }));
  });
  return worstFirst(judged, ({ verdict }) => verdict).flatMap(([, alike]) => {
    const records = alike.map(({ record }) => record);
    const targets = best(records, MAX_TARGETS, terminatingFirst);
    const [first] = targets;
    if (!first) return [];
    const uids = targets.map(({ uid }) => uid);
    return {
      ...objectList(records, LISTED_HOLDERS),
      judgement: diagnosis.judge(first, finalizer),
      terminating: records.filter(isTerminating).length,
      uids,
    };
  });
}
