// Whether the manager that a mark names is gone. Not finding it proves nothing: it may be in another cluster, or in
// Helm's SQL storage.
import { at } from '@/lib/controllers/controller';
import { managerOf } from '@/lib/diagnosis/management';
import { type Context, memoized } from '@/lib/graph/context';
import { unseenKinds, unservedKinds } from '@/lib/graph/coverage';
import { departureKey } from '@/lib/graph/history';
import type { Evidence } from '@/lib/model/controllers/verdict';
import { CONFIG_MAP, NAMESPACE, SECRET, SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { apiGroupOf, type GroupKind, kindNameOf } from '@/lib/model/objects/ref';
import { releaseKey, releaseOf } from '@/lib/model/relations/helm';
import { GITOPS_KINDS, HELM } from '@/lib/model/relations/manages';
import { type Mark, markFrom, markKeysOf } from '@/lib/model/relations/marks';
import { APPLICATION } from '@/lib/model/relations/uses';
import { plural, say } from '@/lib/model/text/sentence';
import { definitionOf } from '@/lib/rules/requests/conversion';

/** Where Helm's drivers `secret` and `configmap` keep a release. */
const RECORD_KINDS = [SECRET, CONFIG_MAP];
/** The account through which `argocd cluster add` lets an Argo CD elsewhere deploy here. */
const REMOTE_ARGO_ACCOUNT = 'argocd-manager';

const storesReleasesHere = memoized(({ graph }) => graph.indexKeys('helmRecords').length > 0);
const isAllSeen = memoized(
  ({ graph }) => graph.discovery().complete && unseenKinds(graph).length + unservedKinds(graph).length === 0,
);
const isPresent = memoized((context, key) => managerOf(context, markFrom(key)) !== undefined);

/** Keyed by a kind: the installations whose marks lead to a manager in this cluster. */
const localInstallations = memoized((context, groupKind): (string | undefined)[] => {
  const keys = context.graph.indexKeys('marks').filter((key) => markFrom(key).groupKind === groupKind);
  const here = keys.filter((key) => isPresent(context, key)).map((key) => markFrom(key).installation);
  return [...new Set(here)].sort();
});

/** Keyed by a kind of GitOps manager: whether all that deploys to this cluster with it seems to be in this cluster. */
const deploysFromHere = memoized((context, groupKind): boolean => {
  const { graph } = context;
  const definition = definitionOf(context, groupKind);
  const wasInstalledFromElsewhere = (definition ? markKeysOf(definition) : []).some(
    (key) => markFrom(key).groupKind === groupKind && !isPresent(context, key),
  );
  const mayBeReached =
    groupKind === APPLICATION &&
    (!graph.isLive(SERVICE_ACCOUNT, 'kube-system') ||
      graph.named(SERVICE_ACCOUNT, 'kube-system', REMOTE_ARGO_ACCOUNT) !== undefined);
  return (
    !wasInstalledFromElsewhere &&
    !mayBeReached &&
    graph.ofKind(groupKind).some(({ links }) => !links?.keepsManaged)
  );
});

/** `undefined`: it was not seen to go. `false`: it went so lately that it may be about to be made again. */
function seenToGo(context: Context, key: string): Evidence | false | undefined {
  const departure = context.graph.departure(key);
  return (
    departure &&
    context.passed(departure.at + context.stuckAfter) &&
    at(departure.at, say`${departure.object} was deleted, and has not been made again.`)
  );
}

/** Keyed by a `releaseKey`. */
const hasMembers = memoized(({ graph }, key) => graph.indexed('releases', key).some(releaseOf));

/** Keyed by a release's name. Flux can store a release in another namespace than the one that its members name. */
const mayBeStoredElsewhere = memoized((context, name) =>
  context.graph
    .indexed('helmRecords', name)
    .some(({ namespace = '' }) => !hasMembers(context, releaseKey({ name, namespace }))),
);

function releaseAbsence(context: Context, mark: Mark): Evidence | undefined {
  const { graph } = context;
  const { name = '', namespace } = mark;
  if (namespace === undefined) return undefined;
  if (!RECORD_KINDS.every((groupKind) => graph.isLive(groupKind, namespace))) return undefined;
  const latest = managerOf(context, mark);
  if (latest)
    return latest.labels.status === 'uninstalled' ? say`${latest} says that it was uninstalled.` : undefined;
  if (mayBeStoredElsewhere(context, name)) return undefined;
  const seen = seenToGo(context, releaseKey({ name, namespace }));
  if (seen !== undefined) return seen || undefined;
  if (graph.isLive(NAMESPACE) && !graph.named(NAMESPACE, undefined, namespace))
    return say`The namespace of that release no longer exists.`;
  return storesReleasesHere(context)
    ? say`No Secret or ConfigMap holds a revision of that release, although Helm keeps others in this cluster.`
    : undefined;
}

/** OLM replaces `etcd.v0.9.2` by `etcd.v0.9.4`, which takes over what the older one installed. */
function wasUpgraded({ graph }: Context, { noun, groupKind = '', namespace, name = '' }: Mark): boolean {
  const packageOf = (version: string): string => version.replace(/\.v?\d.*$/, '');
  return (
    noun === 'ClusterServiceVersion' &&
    graph.ofKind(groupKind, namespace).some((other) => packageOf(other.name) === packageOf(name))
  );
}

function isNoLongerDefined({ graph }: Context, groupKind: GroupKind): boolean {
  return (
    !graph.kind(groupKind) &&
    graph.knowsGroupOf(`${apiGroupOf(groupKind)}/v1`) &&
    !unservedKinds(graph).includes(groupKind)
  );
}

function objectAbsence(context: Context, mark: Mark): Evidence | undefined {
  const { graph } = context;
  const { tool, id, groupKind, name = '', installation } = mark;
  if (groupKind === undefined) {
    // The parent of an ApplySet can be of any kind.
    const isGone = id !== undefined && tool.isLocal && isAllSeen(context);
    return isGone ? say`No object in this cluster has that id, and every kind is in sight.` : undefined;
  }
  const namespace =
    graph.kind(groupKind)?.namespaced === false || !mark.namespace ? undefined : mark.namespace;
  const isListed = graph.isLive(groupKind, namespace);
  if (!(isListed || isNoLongerDefined(context, groupKind)) || wasUpgraded(context, mark)) return undefined;
  const seen = seenToGo(context, departureKey(groupKind, namespace, name));
  if (seen !== undefined) return seen || undefined;
  if (!isListed) return undefined;
  const kinds = plural(kindNameOf(groupKind));
  if (tool.isLocal) return say`It is not among the ${kinds} of this cluster, the only place where it can be.`;
  if (!GITOPS_KINDS.includes(groupKind) || !deploysFromHere(context, groupKind)) return undefined;
  // A namespace that is not here may be another cluster's.
  if (namespace !== undefined && !graph.named(NAMESPACE, undefined, namespace)) return undefined;
  const installations = localInstallations(context, groupKind);
  return (installations.length > 0 ? installations : [undefined]).includes(installation)
    ? say`It is not among the ${kinds} of this cluster, and nothing shows that ${tool.name} deploys here from another.`
    : undefined;
}

/** Keyed by a mark: what shows that its manager is gone. Nothing if it is there, or may be. */
export const absenceOf = memoized((context, key): Evidence | undefined => {
  const mark = markFrom(key);
  if (mark.tool === HELM) return releaseAbsence(context, mark);
  return isPresent(context, key) ? undefined : objectAbsence(context, mark);
});

/** Whether a tool that marked it may still look after it. */
export function mayBeManaged(context: Context, record: ObjectRecord): boolean {
  return markKeysOf(record).some((key) => absenceOf(context, key) === undefined);
}
