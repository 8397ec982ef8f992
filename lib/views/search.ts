import type { GraphView } from '@/lib/graph/view';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type { searchEndpoint } from '@/lib/model/api/views';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type GroupKind } from '@/lib/model/objects/ref';
import { parseSelector, selects } from '@/lib/model/objects/selector';
import type { Viewer } from '@/lib/model/access/viewer';
import { holderGroups } from './finalizers';
import { listedObject, Shortlist } from './lists';
import { Managers } from './managers';

const MAX_TERMS = 8;
const MAX_FINALIZERS = 5;
const MAX_MANAGERS = 5;
/** A bare key is left to be a word of a name. */
const LABEL_REQUIREMENT = /[\w./-]+\s*(?:!=|==?)[\w.-]*|[\w./-]+\s+(?:not)?in\s*\([^)]*\)/g;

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

/** How well a word fits all the objects of one kind in one namespace, whatever their names. */
function placeScore({ text, kinds }: Term, groupKind: GroupKind, namespace: string | undefined): number {
  const inNamespace = namespace?.includes(text) ? SCORE.inKindOrNamespace : 0;
  return Math.max(kinds.get(groupKind) ?? 0, namespace === text ? SCORE.namespace : inNamespace);
}

/** Zero unless every word fits. With labels alone there are none. */
function scoreOf(name: string, words: readonly { text: string; byPlace: number }[]): number {
  let total = 1;
  for (const { text, byPlace } of words) {
    const at = name.indexOf(text);
    const byName =
      at < 0 ? 0 : at > 0 ? SCORE.inName : name.length === text.length ? SCORE.name : SCORE.namePrefix;
    if (byName + byPlace === 0) return 0;
    total += Math.max(byName, byPlace);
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

/** What is known of a match from its directory, before its record is fetched from memory. */
interface Hit {
  score: number;
  nameLength: number;
  mayBeTerminating: boolean;
}

/** False only where `compareMatches` would surely put it after `worst`. */
function mayOutrank(worst: Match, { score, nameLength, mayBeTerminating }: Hit): boolean {
  if (score !== worst.score) return score > worst.score;
  return mayBeTerminating || worst.record.owners.length > 0 || nameLength <= worst.record.name.length;
}

function isAtHome(record: ObjectRecord, namespace: string | undefined): boolean {
  return (
    namespace === undefined || (record.groupKind === NAMESPACE ? record.name : record.namespace) === namespace
  );
}

/** It reads names alone, since fetching every record from memory would take longer than all the rest. */
function forEachMatch(
  graph: GraphView,
  terms: readonly Term[],
  within: string | undefined,
  visit: (record: ObjectRecord, glimpse: Hit) => void,
): void {
  for (const { groupKind, namespace } of graph.census()) {
    if (within !== undefined && namespace !== undefined && namespace !== within) continue;
    const words = terms.map((term) => ({ text: term.text, byPlace: placeScore(term, groupKind, namespace) }));
    const { names, hasTerminating, records } = graph.directory(groupKind, namespace);
    if (words.some(({ text, byPlace }) => byPlace === 0 && !names.includes(text))) continue;
    let start = 0;
    for (const record of records) {
      const end = names.indexOf('/', start);
      const score = scoreOf(names.slice(start, end), words);
      if (score > 0) visit(record, { score, nameLength: end - start, mayBeTerminating: hasTerminating });
      start = end + 1;
    }
  }
}

export function search(
  graph: GraphView,
  { q, namespace, limit }: QueryOf<typeof searchEndpoint>,
  viewer: Viewer,
): ResponseOf<typeof searchEndpoint> {
  const labels = q.match(LABEL_REQUIREMENT)?.join();
  const selector = labels === undefined ? undefined : parseSelector(labels);
  const words = (selector ? q.replace(LABEL_REQUIREMENT, ' ') : q)
    .toLowerCase()
    .split(/[\s/,]+/)
    .filter(Boolean)
    .slice(0, MAX_TERMS);
  if (words.length === 0 && !selector) return { items: [], total: 0, finalizers: [], managers: [] };
  const terms = words.map((word) => termOf(graph, word));
  const byUid = graph.object(q.trim());

  const shortlist = new Shortlist(limit, compareMatches);
  let total = 0;
  const consider = (record: ObjectRecord, glimpse: Hit): void => {
    if (!isAtHome(record, namespace) || !viewer.sees(record)) return;
    if (selector && !selects(selector, record.labels)) return;
    total += 1;
    const { worst } = shortlist;
    if (!worst || mayOutrank(worst, glimpse)) shortlist.offer({ record, score: glimpse.score });
  };
  if (byUid) consider(byUid, { score: 1, nameLength: byUid.name.length, mayBeTerminating: true });
  else forEachMatch(graph, terms, namespace, consider);

  const items = shortlist.items().map(({ record }) => listedObject(record));
  if (selector) return { items, total, finalizers: [], managers: [] };
  const finalizers = new Set(holderGroups(graph, namespace, viewer).map(({ group }) => group.finalizer));
  return {
    items,
    total,
    managers: new Managers(graph, viewer).matching(words, MAX_MANAGERS),
    finalizers: [...finalizers]
      .filter((name) => words.every((word) => name.toLowerCase().includes(word)))
      .sort()
      .slice(0, MAX_FINALIZERS),
  };
}
