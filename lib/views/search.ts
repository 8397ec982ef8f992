import type { GraphView } from '@/lib/graph/view';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type { searchEndpoint } from '@/lib/model/api/views';
import { NAMESPACE } from '@/lib/model/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/record';
import { compareRefs, type GroupKind } from '@/lib/model/ref';
import type { Sight } from '@/lib/model/viewer';
import { holderGroups } from './finalizers';
import { best, listedObject } from './lists';

const MAX_TERMS = 8;
const MAX_FINALIZERS = 5;

/** How well one word fits. */
const SCORE = { name: 8, kind: 6, namePrefix: 5, namespace: 4, inName: 3, inKindOrNamespace: 1 };

interface Term {
  text: string;
  kinds: Map<GroupKind, number>;
}

/** A word names a kind as it does for kubectl: `deploy`, `deployments`, `widgets.example.com`. */
function termOf(graph: GraphView, text: string): Term {
  const kinds = new Map<GroupKind, number>();
  for (const { groupKind, kind, plural, shortNames } of graph.kinds()) {
    const names = [kind, plural, ...shortNames].map((name) => name.toLowerCase());
    const group = groupKind.slice(kind.length);
    if (names.some((name) => text === name || text === name + group)) kinds.set(groupKind, SCORE.kind);
    else if (names.some((name) => name.startsWith(text))) kinds.set(groupKind, SCORE.inKindOrNamespace);
  }
  return { text, kinds };
}

/** Zero unless every word fits. */
function scoreOf(record: ObjectRecord, terms: readonly Term[]): number {
  const name = record.name.toLowerCase();
  let total = 0;
  for (const { text, kinds } of terms) {
    const at = name.indexOf(text);
    const score = Math.max(
      name === text ? SCORE.name : at === 0 ? SCORE.namePrefix : at > 0 ? SCORE.inName : 0,
      kinds.get(record.groupKind) ?? 0,
      record.namespace === text
        ? SCORE.namespace
        : record.namespace?.includes(text)
          ? SCORE.inKindOrNamespace
          : 0,
    );
    if (score === 0) return 0;
    total += score;
  }
  return total;
}

interface Match {
  record: ObjectRecord;
  score: number;
}

/** Among equal matches, what is being deleted comes first, and an owner before what it made. */
function compareMatches({ record: a, score: first }: Match, { record: b, score: second }: Match): number {
  return (
    second - first ||
    Number(isTerminating(b)) - Number(isTerminating(a)) ||
    Math.sign(a.owners.length) - Math.sign(b.owners.length) ||
    a.name.length - b.name.length ||
    compareRefs(a, b)
  );
}

export function search(
  graph: GraphView,
  { q, namespace, limit }: QueryOf<typeof searchEndpoint>,
  sight: Sight,
): ResponseOf<typeof searchEndpoint> {
  const words = q
    .toLowerCase()
    .split(/[\s/]+/)
    .filter(Boolean)
    .slice(0, MAX_TERMS);
  if (words.length === 0) return { items: [], total: 0, finalizers: [] };
  const terms = words.map((word) => termOf(graph, word));
  const byUid = graph.object(q.trim());

  const matches: Match[] = [];
  for (const record of byUid ? [byUid] : graph.everything()) {
    const home = record.groupKind === NAMESPACE ? record.name : record.namespace;
    if (namespace !== undefined && home !== namespace) continue;
    const score = byUid ? 1 : scoreOf(record, terms);
    if (score > 0 && sight.sees(record)) matches.push({ record, score });
  }

  const finalizers = new Set(holderGroups(graph, namespace, sight).map(({ group }) => group.finalizer));
  return {
    items: best(matches, limit, compareMatches).map(({ record }) => listedObject(record)),
    total: matches.length,
    finalizers: [...finalizers]
      .filter((name) => words.every((word) => name.toLowerCase().includes(word)))
      .sort()
      .slice(0, MAX_FINALIZERS),
  };
}
