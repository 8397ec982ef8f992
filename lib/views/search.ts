import { type Context, memoized } from '@/lib/graph/context';
import { holderGroupFrom } from '@/lib/graph/holder-groups';
import type { QueryOf, ResponseOf } from '@/lib/model/api/endpoint';
import type { searchEndpoint } from '@/lib/model/api/views';
import { parseSelector } from '@/lib/model/objects/selector';
import type { Viewer } from '@/lib/model/access/viewer';
import { holdersInSight } from './finalizers';
import { grouped, listedObject } from './lists';
import { Managers } from './managers';
import { isAdmitted, matchesOf, type Question } from './name-matches';

const MAX_TERMS = 8;
const MAX_FINALIZERS = 5;
const MAX_MANAGERS = 5;
/** A bare key is left to be a word of a name. */
const LABEL_REQUIREMENT = /[\w./-]+\s*(?:!=|==?)[\w.-]*|[\w./-]+\s+(?:not)?in\s*\([^)]*\)/g;

/** The keys of the groups of holders, by finalizer, in the order of the names. */
const groupsByFinalizer = memoized(
  ({ graph }) => new Map(grouped(graph.indexKeys('holders'), (key) => holderGroupFrom(key).finalizer)),
);

function finalizersLike(context: Context, { words, namespace, viewer }: Question): string[] {
  return groupsByFinalizer(context)
    .entries()
    .filter(([name]) => words.every((word) => name.toLowerCase().includes(word)))
    .filter(([, keys]) => keys.some((key) => holdersInSight(context.graph, key, namespace, viewer)))
    .map(([name]) => name)
    .take(MAX_FINALIZERS)
    .toArray();
}

export function search(
  context: Context,
  { q, namespace, limit }: QueryOf<typeof searchEndpoint>,
  viewer: Viewer,
): ResponseOf<typeof searchEndpoint> {
  const { graph } = context;
  const labels = q.match(LABEL_REQUIREMENT)?.join();
  const selector = labels === undefined ? undefined : parseSelector(labels);
  const words = (selector ? q.replace(LABEL_REQUIREMENT, ' ') : q)
    .toLowerCase()
    .split(/[\s/,]+/)
    .filter(Boolean)
    .slice(0, MAX_TERMS);
  if (words.length === 0 && !selector) return { items: [], total: 0, finalizers: [], managers: [] };

  const question = { words, selector, namespace, viewer };
  const byUid = graph.object(q.trim());
  const alone = byUid && (isAdmitted(byUid, question) ? [byUid] : []);
  const { records, total } = alone
    ? { records: alone, total: alone.length }
    : matchesOf(graph, question, limit);
  return {
    items: records.map(listedObject),
    total,
    managers: selector ? [] : new Managers(graph, viewer).matching(words, MAX_MANAGERS),
    finalizers: selector ? [] : finalizersLike(context, question),
  };
}
