// What a controller was installed with, and by which tool. No I/O.
import { quoted } from '@/lib/actions/kubectl';
import type { Context } from '@/lib/graph/context';
import { podsIn } from '@/lib/graph/pods';
import { SEARCHED_KINDS } from '@/lib/controllers/ruling';
import { subjectKey } from '@/lib/graph/controller-keys';
import { controllerOf } from '@/lib/graph/references';
import { matchGlob } from '@/lib/model/controllers/names';
import { Problem } from '@/lib/model/errors/problem';
import { factsOf } from '@/lib/model/objects/facts';
import { CLUSTER_ROLE, CRD, ROLE, SERVICE, SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import { controllerUidOf, type ObjectRecord } from '@/lib/model/objects/record';
import { compareRefs, type Ref } from '@/lib/model/objects/ref';
import { fronts } from '@/lib/controllers/fronts';
import { podsUnder } from '@/lib/controllers/installed';
import { type HelmRelease, releaseOf, releaseRecordedBy } from '@/lib/model/relations/helm';
import { GITOPS_KINDS, isKeptByHelm, type Tool, TOOLS } from '@/lib/model/relations/manages';
import { APPLICATION } from '@/lib/model/relations/uses';
import { code, say, type Sentence } from '@/lib/model/text/sentence';
import { managedBy } from '@/lib/rules/relations/manages';

export interface Asking {
  sees: (object: Ref) => boolean;
  /** For the commands. */
  kubeContext: string | undefined;
}

export interface Installation {
  name: string;
  /** "Helm release cert-manager". */
  label: Sentence;
  /** All that it consists of, without what their controllers make of them. */
  members: ObjectRecord[];
  /** What the last step deletes. */
  removed: ObjectRecord[];
  /** Absent if no tool installed it, and Ownerscope may delete it. */
  tool?: { command?: string; note: Sentence };
}

function ownersAbove({ graph }: Context, record: ObjectRecord): ObjectRecord[] {
  const chain = new Set([record]);
  for (const link of chain) {
    const owner = controllerOf(graph, link);
    if (owner) chain.add(owner);
  }
  return [...chain];
}

/** Controllers copy labels and annotations to what they make. */
function isInstalledDirectly(record: ObjectRecord): boolean {
  return controllerUidOf(record) === undefined && record.groupKind !== 'Endpoints';
}

function isSameRelease(a: HelmRelease | undefined, b: HelmRelease): boolean {
  return a?.name === b.name && a.namespace === b.namespace;
}

/** What `helm uninstall` deletes, the release's own records included, and all that the release consists of. */
export function contentsOf(
  { graph }: Context,
  release: HelmRelease,
): Pick<Installation, 'members' | 'removed'> {
  const members: ObjectRecord[] = [];
  for (const record of graph.everything())
    if (isSameRelease(releaseOf(record) ?? releaseRecordedBy(record), release) && isInstalledDirectly(record))
      members.push(record);
  members.sort(compareRefs);
  return { members, removed: members.filter((member) => !isKeptByHelm(member)) };
}

function ofHelm(
  context: Context,
  release: HelmRelease,
  source: ObjectRecord,
  kubeContext?: string,
): Installation {
  const where = kubeContext === undefined ? '' : ` --kube-context=${quoted(kubeContext)}`;
  return {
    name: release.name,
    label: say`Helm release ${code(release.name, source)}`,
    ...contentsOf(context, release),
    tool: {
      command: `helm uninstall ${quoted(release.name)} --namespace ${quoted(release.namespace)}${where}`,
      note: say`Helm installed it, so Helm must remove it.`,
    },
  };
}

/** The tool that marks objects as managed by this kind of manager. */
function toolOf(groupKind: string): Tool | undefined {
  return TOOLS.find(({ pruning }) => pruning?.of === groupKind);
}

/** What a manager installed and what goes with it, down through the managers among those that prune in their turn. */
function managedUnder(context: Context, root: ObjectRecord): Pick<Installation, 'members' | 'removed'> {
  const [members, removed, managers] = [new Set<ObjectRecord>(), new Set([root]), new Set([root])];
  for (const manager of managers) {
    const tool = toolOf(manager.groupKind);
    for (const member of (tool ? managedBy(context, manager, tool) : []).filter(isInstalledDirectly)) {
      members.add(member);
      if (manager.links?.keepsManaged || tool?.pruning?.spares(member)) continue;
      removed.add(member);
      const finalizer = toolOf(member.groupKind)?.pruning?.finalizer;
      if (finalizer && member.finalizers.some((name) => matchGlob(finalizer, name) !== undefined))
        managers.add(member);
    }
  }
  return { members: [...members].sort(compareRefs), removed: [...removed].sort(compareRefs) };
}

function ofGitOps(context: Context, manager: ObjectRecord, kubeContext?: string): Installation {
  const { groupKind, kind, name, namespace = '', links } = manager;
  const where = kubeContext === undefined ? '' : ` --context=${quoted(kubeContext)}`;
  return {
    name,
    label: say`${manager}`,
    ...managedUnder(context, manager),
    tool: {
      command:
        groupKind === APPLICATION
          ? `argocd app delete ${quoted(`${namespace}/${name}`)}`
          : `flux delete ${kind.toLowerCase()} ${quoted(name)} --namespace ${quoted(namespace)}${where}`,
      note: links?.keepsManaged
        ? say`It is suspended or does not prune, so deleting it would leave all that it installed. Change that first.`
        : say`${toolOf(groupKind)?.name ?? ''} installed it, and would put back whatever else deleted. Take it out of its source too.`,
    },
  };
}

function gitOpsManagerOf(context: Context, record: ObjectRecord): ObjectRecord | undefined {
  return GITOPS_KINDS.flatMap((groupKind) => context.graph.ofKind(groupKind).sort(compareRefs)).find(
    (manager) => {
      const tool = toolOf(manager.groupKind);
      return tool && managedBy(context, manager, tool).some(({ uid }) => uid === record.uid);
    },
  );
}

/** Its ServiceAccount with its bindings and roles, as far as nothing else uses them. */
function rightsOf(context: Context, workload: ObjectRecord): ObjectRecord[] {
  const { graph } = context;
  const { namespace = '' } = workload;
  const name = factsOf(workload, 'workload')?.serviceAccount ?? 'default';
  const key = `${namespace}/${name}`;
  const own = new Set(podsUnder(context, workload).map(({ uid }) => uid));
  const isAlone =
    SEARCHED_KINDS.every((groupKind) => graph.isLive(groupKind)) &&
    graph.indexedCount('workloadAccounts', key) === 1 &&
    podsIn(context, namespace)?.every(({ pod, facts }) => own.has(pod.uid) || facts.serviceAccount !== name);
  if (name === 'default' || !isAlone) return [];
  const bindings = graph
    .indexed('bindingSubjects', key)
    .filter((binding) =>
      factsOf(binding, 'binding')?.subjects.every((subject) => subjectKey(subject) === key),
    );
  const roles = bindings.flatMap((binding) => {
    const { kind = '', name: roleName = '' } = factsOf(binding, 'binding')?.role ?? {};
    const role =
      kind === 'Role'
        ? graph.named(ROLE, binding.namespace, roleName)
        : graph.named(CLUSTER_ROLE, undefined, roleName);
    const users = (
      role?.namespace === undefined ? ['', ...graph.occupiedNamespaces()] : [role.namespace]
    ).flatMap((scope) => graph.indexed('bindingRoles', `${scope} ${kind} ${roleName}`));
    const isShared =
      users.some((user) => !bindings.includes(user)) ||
      Object.keys(role?.labels ?? {}).some((label) => /bootstrapping|aggregate-to/.test(label));
    return role && !isShared ? [role] : [];
  });
  return [graph.named(SERVICE_ACCOUNT, namespace, name) ?? [], bindings, [...new Set(roles)]].flat();
}

function byHand(context: Context, workload: ObjectRecord): Installation {
  const { graph } = context;
  const services = graph
    .ofKind(SERVICE, workload.namespace)
    .filter((service) => fronts(context, service, [workload]));
  const isAnothers = (part: ObjectRecord): boolean =>
    part.owners.length > 0 || TOOLS.some(({ read }) => read(part));
  const parts = [...services, ...rightsOf(context, workload)].filter((part) => !isAnothers(part));
  const members = [workload, ...parts.sort(compareRefs)];
  const owner = workload.owners.map(({ uid }) => graph.object(uid)).find(Boolean);
  const marker = TOOLS.find(({ read }) => read(workload));
  const maker = owner ?? (marker && code(marker.name));
  return {
    name: workload.name,
    label: say`${workload}`,
    members,
    removed: members,
    tool: maker && { note: say`${maker} made it, and would put it back. Remove it there.` },
  };
}

/** `record` is a workload or one of its Pods, a Helm release's record, or an Argo CD or Flux application. */
export function installationOf(
  context: Context,
  record: ObjectRecord,
  { sees, kubeContext }: Asking,
): Installation {
  if (GITOPS_KINDS.includes(record.groupKind)) return ofGitOps(context, record, kubeContext);
  const recorded = releaseRecordedBy(record);
  const workload = ownersAbove(context, record).findLast((owner) => factsOf(owner, 'workload'));
  const parts = recorded ? contentsOf(context, recorded).members : [workload ?? []].flat();
  const [part = record] = parts.filter((one) => !releaseRecordedBy(one) && one.groupKind !== CRD);
  if (!recorded && !workload) {
    throw new Problem(
      422,
      `${record.kind} ${record.name} is not a workload, a Helm release or an Argo CD or Flux application, so it cannot be uninstalled.`,
    );
  }
  const manager = gitOpsManagerOf(context, part);
  if (manager) {
    const installation = ofGitOps(context, manager, kubeContext);
    const note = say`${manager} installed it, and would put it back. Ask whoever may see that to remove it.`;
    return sees(manager) ? installation : { ...installation, name: record.name, tool: { note } };
  }
  const release = recorded ?? releaseOf(part);
  return release ? ofHelm(context, release, record, kubeContext) : byHand(context, part);
}
