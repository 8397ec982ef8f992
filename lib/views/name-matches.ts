// Which objects fit the words and labels of a search, and how well.
import { compareProminence, type Page } from '@/lib/graph/names/page';
import type { Shelf } from '@/lib/graph/names/shelves';
import type { GraphView } from '@/lib/graph/view';
import { lruOf } from '@/lib/model/lru';
import type { Viewer } from '@/lib/model/access/viewer';
import type { LabelSelector } from '@/lib/model/objects/facts';
import { NAMESPACE } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';
import { selects } from '@/lib/model/objects/selector';
import { best, Shortlist } from './lists';

/** How well one word fits. */
const SCORE = { name: 8, kind: 6, namePrefix: 5, namespace: 4, inName: 3, inKindOrNamespace: 1 };
const REMEMBERED_QUESTIONS = 32;

export interface Question {
  /** In lower case, and without slashes. */
  words: readonly string[];
  selector?: LabelSelector;
  namespace?: string;
  viewer: Viewer;
}

interface Term {
  text: string;
  kinds: Map<GroupKind, number>;
}

interface Match {
  record: ObjectRecord;
  score: number;
}

/** All that must be known of a page to count its matches, and to tell whether any is among the best. */
interface Digest {
  count: number;
  first?: Match;
}

/** An exact total means reading every match. A page asks again as the cluster changes, and the first letters recur. */
const digests = lruOf<WeakMap<Page, Digest>>(REMEMBERED_QUESTIONS);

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

function compareMatches(a: Match, b: Match): number {
  return b.score - a.score || compareProminence(a.record, b.record);
}

/** Whether it fits in all but the words. */
export function isAdmitted(record: ObjectRecord, { selector, namespace, viewer }: Question): boolean {
  const home = record.groupKind === NAMESPACE ? record.name : record.namespace;
  return (
    (namespace ?? home) === home && viewer.sees(record) && (!selector || selects(selector, record.labels))
  );
}

function mayMatch(shelf: Shelf, terms: readonly Term[], { selector, namespace = '' }: Question): boolean {
  const { groupKind, filter } = shelf;
  return (
    terms.every(({ text, kinds }) => filter.mayHavePart(text) || kinds.has(groupKind)) &&
    (groupKind === NAMESPACE || filter.mayHavePart(namespace)) &&
    (selector?.matchExpressions ?? []).every(
      ({ key, operator, values = [] }) =>
        operator !== 'In' || values.some((value) => shelf.page.mayHaveLabel(key, value)),
    )
  );
}

/** Adds to each score how well the word fits, and makes it zero if it does not. */
function scoreWord(
  scores: Uint8Array,
  { names, starts, homes }: Page,
  text: string,
  byPlace: number[],
): void {
  // The next place where the word is found, which passes over all the names between in one go.
  let found = -1;
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index] ?? 0;
    if (score === 0) continue;
    const start = starts[index] ?? 0;
    const next = starts[index + 1] ?? 0;
    if (found < start) found = names.indexOf(text, start);
    if (found < 0) found = names.length;
    const atStart = next - start - 1 === text.length ? SCORE.name : SCORE.namePrefix;
    const byName = found >= next ? 0 : found > start ? SCORE.inName : atStart;
    const fit = Math.max(byName, byPlace[homes[index] ?? 0] ?? 0);
    scores[index] = fit === 0 ? 0 : score + fit;
  }
}

/** For each object of the page; zero for one that is no match. Fetching a record costs more than all the rest. */
function scoresOn({ groupKind, page }: Shelf, terms: readonly Term[], question: Question): Uint8Array {
  const { selector, namespace, viewer } = question;
  const scores = new Uint8Array(page.uids.length).fill(1);
  for (const term of terms) {
    const byPlace = page.namespaces.map((home) => placeScore(term, groupKind, home));
    scoreWord(scores, page, term.text, byPlace);
  }
  const isSure = page.namespaces.map(
    (home) => !selector && (namespace ?? home) === home && viewer.seesKind(groupKind, home),
  );
  if (isSure.every(Boolean)) return scores;
  return scores.map((score, index) => {
    if (score === 0 || isSure[page.homes[index] ?? 0]) return score;
    const record = page.recordAt(index);
    return record && isAdmitted(record, question) ? score : 0;
  });
}

function digestOf(page: Page, scores: Uint8Array): Digest {
  let [count, score] = [0, 0];
  for (const one of scores) {
    if (one > 0) count += 1;
    if (one > score) score = one;
  }
  const record = count > 0 ? page.recordAt(scores.indexOf(score)) : undefined;
  return { count, first: record && { record, score } };
}

/** What a restricted viewer sees can change while a page does not. */
function digestsFor(
  terms: readonly Term[],
  { selector, namespace, viewer }: Question,
): WeakMap<Page, Digest> {
  if (viewer.restricted) return new WeakMap();
  const key = JSON.stringify([terms.map(({ text, kinds }) => [text, ...kinds]), selector, namespace]);
  const known = digests.get(key) ?? new WeakMap<Page, Digest>();
  digests.set(key, known);
  return known;
}

/** The best matches, and the number of all. */
export function matchesOf(
  graph: GraphView,
  question: Question,
  limit: number,
): { records: ObjectRecord[]; total: number } {
  const terms = question.words.map((word) => termOf(graph, word));
  const known = digestsFor(terms, question);
  const leads: (Match & { shelf: Shelf })[] = [];
  let total = 0;
  for (const shelf of graph.shelves().filter((one) => mayMatch(one, terms, question))) {
    const { page } = shelf;
    let digest = known.get(page);
    if (!digest) known.set(page, (digest = digestOf(page, scoresOn(shelf, terms, question))));
    total += digest.count;
    if (digest.first) leads.push({ record: digest.first.record, score: digest.first.score, shelf });
  }

  const shortlist = new Shortlist(limit, compareMatches);
  for (const lead of best(leads, limit, compareMatches)) {
    if (shortlist.worst && compareMatches(lead, shortlist.worst) > 0) break;
    scoresOn(lead.shelf, terms, question).forEach((score, index) => {
      const record = score >= (shortlist.worst?.score ?? 1) && lead.shelf.page.recordAt(index);
      if (record) shortlist.offer({ record, score });
    });
  }
  return { records: shortlist.items().map(({ record }) => record), total };
}
