import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { memoized } from '@/lib/graph/context';
import { resolveReference } from '@/lib/graph/references';
import type { Viewer } from '@/lib/model/access/viewer';
import type { QueryOf } from '@/lib/model/api/endpoint';
import type {
  KindEdge,
  KindGraph,
  KindNode,
  References,
  referencesEndpoint,
} from '@/lib/model/api/summaries';
import { compareVerdicts } from '@/lib/model/controllers/verdict';
import { isTerminating, type OwnerReference } from '@/lib/model/objects/record';
import { compareText, type GroupKind, groupKindOf, refOf } from '@/lib/model/objects/ref';
import { censusFor, totalsByKind } from './census';
import { holderGroups } from './finalizers';
import { best, grouped, terminatingFirst } from './lists';

function summed(edges: readonly KindEdge[]): KindEdge[] {
  const sums = new Map<string, KindEdge>();
  for (const edge of edges) {
    const key = `${edge.owner} ${edge.dependent}`;
    const sum = sums.get(key);
    if (!sum) sums.set(key, { ...edge });
    else for (const field of ['count', 'controller', 'blocking'] as const) sum[field] += edge[field];
  }
  return [...sums].sort(([a], [b]) => compareText(a, b)).map(([, edge]) => edge);
}

/** Keyed `kind namespace`, so that a change counts only its own namespace's objects of its kind again. */
const edgesInto = memoized(({ graph }, key): KindEdge[] => {
  const [dependent = '', namespace] = key.split(' ');
  // Siblings share one list of references.
  const sharing = new Map<readonly OwnerReference[], number>();
  for (const { owners } of graph.ofKind(dependent, namespace === '' ? undefined : namespace))
    sharing.set(owners, (sharing.get(owners) ?? 0) + 1);
  return summed(
    [...sharing].flatMap(([owners, count]) =>
      [...Map.groupBy(owners, groupKindOf)].map(([owner, alike]) => ({
        owner,
        dependent,
        count,
        controller: alike.some(({ controller }) => controller) ? count : 0,
        blocking: alike.some(({ blockOwnerDeletion }) => blockOwnerDeletion) ? count : 0,
      })),
    ),
  );
});

function finalizersByKind(
  diagnosis: Diagnosis,
  namespace: string | undefined,
  viewer: Viewer,
): Map<GroupKind, KindNode['finalizers']> {
  const byKind = grouped(holderGroups(diagnosis.graph, namespace, viewer), ({ group }) => group.groupKind);
  return new Map(
    byKind.map(([groupKind, groups]) => [
      groupKind,
      grouped(groups, ({ group }) => group.finalizer)
        .map(([name, alike]) => ({
          name,
          verdict:
            alike.map(({ group }) => diagnosis.judgeGroup(group).verdict).sort(compareVerdicts)[0] ??
            'unknown',
          count: alike.reduce((sum, { count }) => sum + count, 0),
        }))
        .sort((a, b) => compareVerdicts(a.verdict, b.verdict)),
    ]),
  );
}

/** An edge is counted from its dependents, whose references name their owners' kinds to whoever may read them. */
export function kindGraph(diagnosis: Diagnosis, namespace: string | undefined, viewer: Viewer): KindGraph {
  const { graph, context } = diagnosis;
  const census = censusFor(graph, namespace, viewer);
  const edges = summed(
    census.flatMap((entry) => edgesInto(context, `${entry.groupKind} ${entry.namespace ?? ''}`)),
  );
  const finalizers = finalizersByKind(diagnosis, namespace, viewer);
  // What is in a namespace can have a cluster-scoped owner.
  const totals = totalsByKind(
    namespace === undefined
      ? census
      : [...census, ...censusFor(graph, undefined, viewer).filter((entry) => entry.namespace === undefined)],
  );
  const drawn = new Set([
    ...edges.flatMap(({ owner, dependent }) => [owner, dependent]),
    ...finalizers.keys(),
  ]);
  return {
    edges,
    kinds: [...drawn].sort().map((groupKind) => ({
      groupKind,
      count: totals.get(groupKind) ?? 0,
      finalizers: finalizers.get(groupKind) ?? [],
    })),
  };
}

export function referencesBetween(
  { graph }: Diagnosis,
  { owner, dependent, namespace, limit }: QueryOf<typeof referencesEndpoint>,
  viewer: Viewer,
): References {
  const all = graph.ofKind(dependent, namespace).flatMap((record) => {
    const resolved = record.owners
      .filter((reference) => groupKindOf(reference) === owner)
      .map((reference) => ({ record, reference, ...resolveReference(graph, record, reference) }));
    const told = resolved.find(({ state }) => state !== 'valid') ?? resolved[0];
    return told && viewer.sees(record) ? told : [];
  });
  const isSound = ({ state }: (typeof all)[number]): number =>
    Number(state === 'valid' || state === 'unknown');
  const isNamespaced = graph.kind(owner)?.namespaced ?? true;
  return {
    items: best(all, limit, (a, b) => isSound(a) - isSound(b) || terminatingFirst(a.record, b.record)).map(
      ({ record, reference, state }) => ({
        object: refOf(record),
        terminating: isTerminating(record),
        owner: refOf({ ...reference, namespace: isNamespaced ? record.namespace : undefined }),
        controller: reference.controller,
        blockOwnerDeletion: reference.blockOwnerDeletion,
        state,
      }),
    ),
    total: all.length,
  };
}
