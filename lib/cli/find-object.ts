import { plain } from './terminal';
import { distance } from 'fastest-levenshtein';
import type { GraphView } from '@/lib/graph/view';
import { isKindNamed, type KindInfo } from '@/lib/model/objects/kinds';
import { factsOf } from '@/lib/model/objects/facts';
import { type HelmRelease, releaseOf, releaseRecordedBy } from '@/lib/model/relations/helm';
import { Problem } from '@/lib/model/errors/problem';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, groupOf } from '@/lib/model/objects/ref';

const SUGGESTIONS = 5;

export interface Wanted {
  type: string;
  name: string;
  /** Given with `-n`. */
  namespace?: string;
}

/** `deploy/web`, or `deploy web`. */
export function parseWanted(first: string, second: string | undefined, namespace?: string): Wanted {
  const [, type, name] = /^([^/]+)\/([^/]+)$/.exec(second === undefined ? first : `${first}/${second}`) ?? [];
  if (type && name) return { type, name, namespace };
  throw new Problem(
    400,
    `"${first}" is not KIND/NAME. Name the object as kubectl does: deploy/web, ns/payments.`,
  );
}

/** Also with a version, as in `deployments.v1.apps`. */
export function kindsNamed(graph: GraphView, type: string): KindInfo[] {
  const names = [type, type.replace(/\.v\d+(?:(?:alpha|beta)\d+)?(?=\.|$)\.?/, '.').replace(/\.$/, '')];
  return graph.kinds().filter((info) => info.watched && names.some((name) => isKindNamed(info, name)));
}

/** The candidates that `typed` could be a slip for, or a part of, nearest first. */
function nearest<Item>(typed: string, candidates: Item[], nameOf: (item: Item) => string): Item[] {
  const lower = typed.toLowerCase();
  const tolerance = Math.max(Math.min(2, lower.length - 1), Math.floor(lower.length / 4));
  return candidates
    .map((item) => ({ item, name: nameOf(item).toLowerCase() }))
    .map(({ item, name }) => ({
      item,
      isPart: lower.length > 2 && name.includes(lower),
      slips: distance(lower, name),
    }))
    .filter(({ isPart, slips }) => isPart || slips <= tolerance)
    .sort((a, b) => a.slips - b.slips)
    .map(({ item }) => item);
}

function suggesting(message: string, suggestions: string[], lead = 'Did you mean:'): Problem {
  const distinct = [...new Set(suggestions)];
  const more = distinct.length > SUGGESTIONS ? ['…'] : [];
  const list = [...distinct.slice(0, SUGGESTIONS), ...more].join(', ');
  return new Problem(404, distinct.length > 0 ? `${message} ${lead} ${plain(list)}` : message);
}

export function argumentsFor(
  { kind, apiVersion, name, namespace }: ObjectRecord,
  withGroup: boolean,
): string[] {
  const group = withGroup && groupOf(apiVersion) ? `.${groupOf(apiVersion)}` : '';
  return [`${kind.toLowerCase()}${group}/${name}`, ...(namespace === undefined ? [] : ['-n', namespace])];
}

function unknownKind(graph: GraphView, { type, name }: Wanted): Problem {
  const names = graph
    .kinds()
    .filter(({ watched }) => watched)
    .flatMap(({ kind, plural, shortNames, apiVersion }) =>
      [kind.toLowerCase(), plural, ...shortNames].map((one) =>
        type.includes('.') ? `${one}.${groupOf(apiVersion)}` : one,
      ),
    );
  const suggestions = nearest(type, names, (one) => one).map((one) => `${one}/${name}`);
  return suggesting(`No kind that can be watched is named "${type}".`, suggestions);
}

function notFound(graph: GraphView, kinds: [KindInfo, ...KindInfo[]], { name, namespace }: Wanted): Problem {
  const [{ kind, namespaced }] = kinds;
  const records = kinds.flatMap(({ groupKind }) => graph.ofKind(groupKind)).sort(compareRefs);
  const near = nearest(name, records, (record) => record.name);
  const namesakes = [...graph.everything()].filter((record) => record.name === name).sort(compareRefs);
  const suggestions = [...near, ...namesakes].map((record) =>
    argumentsFor(record, kinds.length > 1).join(' '),
  );

  const where = namespaced && namespace !== undefined ? ` in namespace ${namespace}` : '';
  const gap = kinds.find(({ groupKind }) => !graph.isLive(groupKind, namespace));
  if (!gap) return suggesting(`${kind} "${name}" was not found${where}.`, suggestions);
  const why = graph.coverage(gap.groupKind, namespace)?.message ?? 'It was not listed.';
  const doubt = `${kind} "${name}" was not seen${where}, but may exist: that kind is a gap in coverage. ${why}`;
  return suggesting(doubt, suggestions);
}

/** The record of a Helm release or, where those cannot be seen, one of its workloads. Throws a `Problem`. */
export function findRelease(
  graph: GraphView,
  name: string,
  namespace?: string,
  defaultNamespace = 'default',
): ObjectRecord & { release: HelmRelease } {
  const marked = [...graph.everything()].sort(compareRefs).flatMap((record) => {
    const release = releaseRecordedBy(record) ?? (factsOf(record, 'workload') && releaseOf(record));
    return release ? { ...record, release } : [];
  });
  const namesakes = marked.filter(({ release }) => release.name === name);
  const atHand = namesakes.filter(({ release }) => release.namespace === (namespace ?? defaultNamespace));
  const matches = atHand.length > 0 || namespace !== undefined ? atHand : namesakes;
  const flags = ({ release }: { release: HelmRelease }): string =>
    `--release ${release.name} -n ${release.namespace}`;
  const found = matches.findLast(releaseRecordedBy) ?? matches[0];
  if (!found) {
    const near = nearest(name, marked, ({ release }) => release.name).map(flags);
    throw suggesting(
      `No Helm release named "${name}" is in sight${namespace ? ` in namespace ${namespace}` : ''}.`,
      near,
    );
  }
  if (new Set(matches.map(flags)).size > 1)
    throw suggesting(`Several releases are named ${name}.`, matches.map(flags), 'Choose one:');
  return found;
}

/** Without `-n`, it is the one in the default namespace or else the only one of its name. Throws a `Problem`. */
export function findObject(graph: GraphView, wanted: Wanted, defaultNamespace = 'default'): ObjectRecord {
  const [kind, ...others] = kindsNamed(graph, wanted.type);
  if (!kind) throw unknownKind(graph, wanted);
  const namesakes = [kind, ...others]
    .flatMap(({ groupKind }) => graph.ofKind(groupKind))
    .filter(({ name }) => name === wanted.name)
    .sort(compareRefs);
  const expected = wanted.namespace ?? defaultNamespace;
  const atHand = namesakes.filter(({ namespace }) => (namespace ?? expected) === expected);
  const matches = atHand.length > 0 || wanted.namespace !== undefined ? atHand : namesakes;
  const [first] = matches;
  if (!first) throw notFound(graph, [kind, ...others], wanted);
  if (matches.length === 1) return first;
  // As in kubectl, `node` is the core group's, whatever other group has a kind of that name.
  const core = atHand.find(({ apiVersion }) => groupOf(apiVersion) === '');
  if (core) return core;
  const choices = matches.map((record) => argumentsFor(record, others.length > 0).join(' '));
  throw suggesting(
    `${matches.length} objects are named ${wanted.type}/${wanted.name}.`,
    choices,
    'Choose one:',
  );
}
