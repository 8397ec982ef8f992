import type { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { allPosts, fieldManagersOf, keyOf, type Post } from '@/lib/diagnosis/roster';
import type { HolderGroup } from '@/lib/graph/holder-groups';
import type { Viewer } from '@/lib/model/access/viewer';
import type { ControllerDetail, ControllerItem } from '@/lib/model/api/summaries';
import { compareVerdicts, type Judgement } from '@/lib/model/controllers/verdict';
import { POD } from '@/lib/model/objects/kinds';
import { compareRefs, compareText, type GroupKind, type Ref } from '@/lib/model/objects/ref';
import { censusFor, totalsByKind } from './census';
import { holderGroups } from './finalizers';
import { countKinds, grouped } from './lists';
import { writesBy } from './writes';

const KUBERNETES_MANAGERS = [{ name: 'kube-controller-manager', isShared: false }];

interface Duty {
  key: string;
  group: HolderGroup;
  count: number;
  judgement: Judgement;
}

/** All that one controller does within the viewer's sight. */
interface Work extends Pick<ControllerItem, 'id' | 'name' | 'knownBy'> {
  object?: Ref;
  duties: Duty[];
  posts: Post[];
}

type Identity = Omit<Work, 'duties' | 'posts'>;

function byWorkload(object: Ref): Identity {
  return { id: keyOf({ object }), name: object.name, knownBy: 'workload', object };
}

/** Two finalizers are not put together by a controller that the viewer may not see. */
function identityOf({ name, basis, controller }: Judgement, viewer: Viewer): Identity {
  if (basis === 'built-in') return { id: 'kubernetes', name: 'Kubernetes', knownBy: 'kubernetes' };
  if (basis === 'target-gone') return { id: `target/${name}`, name, knownBy: 'target' };
  return controller && viewer.sees(controller.object)
    ? byWorkload(controller.object)
    : { id: `finalizer/${name}`, name, knownBy: 'finalizer' };
}

function allWork(diagnosis: Diagnosis, namespace: string | undefined, viewer: Viewer): Work[] {
  const byId = new Map<string, Work>();
  const workOf = (identity: Identity): Work => {
    const work = byId.get(identity.id) ?? { ...identity, duties: [], posts: [] };
    byId.set(identity.id, work);
    return work;
  };
  for (const holders of holderGroups(diagnosis.graph, namespace, viewer)) {
    const judgement = diagnosis.judgeGroup(holders.group);
    workOf(identityOf(judgement, viewer)).duties.push({ ...holders, judgement });
  }
  for (const post of allPosts(diagnosis.context))
    if (viewer.sees(post.object)) workOf(byWorkload(post.object)).posts.push(post);
  for (const { duties } of byId.values())
    duties.sort(
      (a, b) => compareVerdicts(a.judgement.verdict, b.judgement.verdict) || compareText(a.key, b.key),
    );
  return [...byId.values()];
}

/** Each object once, although it may hold several of the controller's finalizers. */
function countsOf(
  { graph }: Diagnosis,
  { duties, posts }: Work,
  totals: Map<GroupKind, number>,
  viewer: Viewer,
): ControllerDetail['counts'] {
  const reconciled = new Set(
    posts
      .flatMap(({ kinds }) => kinds)
      .filter((groupKind) => totals.has(groupKind) || viewer.seesKind(groupKind)),
  );
  const holders = duties
    .filter(({ group }) => !reconciled.has(group.groupKind))
    .flatMap(({ key }) => graph.indexed('holders', key))
    .filter((record) => viewer.sees(record));
  return countKinds([
    ...[...reconciled].map((groupKind) => ({ groupKind, count: totals.get(groupKind) ?? 0 })),
    ...new Set(holders),
  ]).map(({ groupKind, count }) => ({ groupKind, count }));
}

function itemOf(
  { graph }: Diagnosis,
  work: Work,
  counts: ControllerDetail['counts'],
  viewer: Viewer,
): ControllerItem {
  const { id, name, knownBy, object, duties, posts } = work;
  const record = object && graph.object(object.uid);
  const isWorkload = record?.facts?.type === 'workload' || record?.groupKind === POD;
  const callers = new Map(posts.flatMap((post) => post.callers).map((caller) => [caller.uid, caller]));
  const remembered = viewer.restricted ? [] : posts.flatMap(({ finalizers }) => finalizers);
  return {
    id,
    name,
    knownBy,
    project:
      knownBy === 'kubernetes'
        ? undefined
        : duties.find(({ judgement }) => judgement.known)?.judgement.known?.project,
    namespace: object?.namespace,
    verdict: duties[0]?.judgement.verdict ?? posts[0]?.verdict ?? 'unknown',
    workloads: object && isWorkload ? [object] : [],
    finalizers: [...new Set([...duties.map(({ group }) => group.finalizer), ...remembered])].sort(),
    kinds: counts.map(({ groupKind }) => groupKind),
    webhooks: [...callers.values()].filter((caller) => viewer.sees(caller)).sort(compareRefs),
    objectCount: counts.reduce((sum, { count }) => sum + count, 0),
  };
}

/** Within a namespace: those that run in it, and those that something in it depends on. */
export function controllerItems(
  diagnosis: Diagnosis,
  namespace: string | undefined,
  viewer: Viewer,
): ControllerItem[] {
  const totals = totalsByKind(censusFor(diagnosis.graph, namespace, viewer));
  const isOwn = ({ knownBy }: ControllerItem): number => Number(knownBy === 'kubernetes');
  return allWork(diagnosis, namespace, viewer)
    .map((work) => itemOf(diagnosis, work, countsOf(diagnosis, work, totals, viewer), viewer))
    .filter((item) => namespace === undefined || item.namespace === namespace || item.objectCount > 0)
    .sort(
      (a, b) =>
        compareVerdicts(a.verdict, b.verdict) ||
        isOwn(a) - isOwn(b) ||
        compareText(a.name, b.name) ||
        compareText(a.id, b.id),
    );
}

export function controllerDetail(
  diagnosis: Diagnosis,
  id: string,
  namespace: string | undefined,
  viewer: Viewer,
): ControllerDetail | undefined {
  const work = allWork(diagnosis, namespace, viewer).find((other) => other.id === id);
  if (!work) return undefined;
  const { graph, context } = diagnosis;
  const { knownBy, object, duties, posts } = work;
  const census = censusFor(graph, namespace, viewer);
  const counts = countsOf(diagnosis, work, totalsByKind(census), viewer);
  const item = itemOf(diagnosis, work, counts, viewer);
  const managers =
    knownBy === 'kubernetes'
      ? KUBERNETES_MANAGERS
      : fieldManagersOf(
          context,
          object,
          duties.map(({ group }) => group),
        );
  return {
    ...item,
    evidence: duties[0]?.judgement.evidence ?? posts[0]?.evidence ?? [],
    duties: grouped(duties, ({ judgement }) => `${judgement.name} ${judgement.verdict}`)
      .flatMap(([, alike]) =>
        alike
          .slice(0, 1)
          .map(({ judgement }) => ({ judgement, holders: alike.reduce((sum, { count }) => sum + count, 0) })),
      )
      .sort((a, b) => compareVerdicts(a.judgement.verdict, b.judgement.verdict)),
    counts,
    writes: writesBy(graph, census, managers, item),
  };
}
