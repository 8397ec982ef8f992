// Who may update what: `RuleAllows` in plugin/pkg/auth/authorizer/rbac. An aggregated role's rules are filled in by Kubernetes.
import { type Context, memoized } from '@/lib/graph/context';
import { allowsUpdates, subjectKey } from '@/lib/graph/controller-keys';
import type { HolderGroup } from '@/lib/graph/holder-groups';
import { factsOf, type PolicyRule } from '@/lib/model/objects/facts';
import {
  CLUSTER_ROLE,
  CLUSTER_ROLE_BINDING,
  isKubernetesGroup,
  ROLE,
  ROLE_BINDING,
} from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { apiGroupOf, compareRefs, type Ref, refOf } from '@/lib/model/objects/ref';

export const RBAC_KINDS = [CLUSTER_ROLE, CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING];

/** How closely a subject's rights fit a kind. Only a controller needs the right to write the status. */
export const FIT = { none: 0, anything: 1, group: 2, kind: 3, status: 4 } as const;

/** Given to people for everything in a namespace, and aggregated from every operator's rules. */
const PEOPLES_ROLES = ['admin', 'edit', 'view'];
/** Not every `system:` name: a provider's controllers, and whole groups of ServiceAccounts, bear such names too. */
const KUBERNETES_USERS =
  /^(User|Group):system:(masters|nodes?(:.*)?|kube-.*|apiserver|bootstrappers.*|monitoring)$/;

type Target = Pick<HolderGroup, 'groupKind' | 'namespace' | 'name'>;

/** The rules of one binding that allow an update, for one of its subjects. */
export interface Grant {
  subject: string;
  binding: Ref;
  rules: PolicyRule[];
  /** The role is one that people are given wholesale. */
  isBroad: boolean;
}

export interface Right extends Pick<Grant, 'subject' | 'binding'> {
  fit: number;
  /** It holds only in the object's namespace, or for the object's name. */
  isNarrow: boolean;
}

export function isAccount(subject: string): boolean {
  return !/^(User|Group):/.test(subject);
}

/** Kubernetes' own controllers have ServiceAccounts but no workloads, and would all look uninstalled. */
function isKubernetesOwn(subject: string, roleName: string): boolean {
  return (
    KUBERNETES_USERS.test(subject) || (subject.startsWith('kube-system/') && roleName.startsWith('system:'))
  );
}

export function grantsBy({ graph }: Context, binding: ObjectRecord): Grant[] {
  const facts = factsOf(binding, 'binding');
  if (!facts) return [];
  const { kind, name } = facts.role;
  const role =
    kind === 'Role' ? graph.named(ROLE, binding.namespace, name) : graph.named(CLUSTER_ROLE, undefined, name);
  const rules = factsOf(role, 'role')?.rules.filter(allowsUpdates) ?? [];
  const isBroad = kind !== 'Role' && PEOPLES_ROLES.includes(name);
  return facts.subjects
    .map(subjectKey)
    .filter((subject) => !isKubernetesOwn(subject, name))
    .map((subject) => ({ subject, binding: refOf(binding), rules, isBroad }));
}

export const grantsTo = memoized((context, subject): Grant[] =>
  context.graph
    .indexed('bindingSubjects', subject)
    .sort(compareRefs)
    .flatMap((binding) => grantsBy(context, binding))
    .filter((grant) => grant.subject === subject),
);

/** The API groups that the subject's own roles name for updates. */
export const apiGroupsOf = memoized((context, subject): string[] => {
  const rules = grantsTo(context, subject).flatMap(({ rules, isBroad }) => (isBroad ? [] : rules));
  return [...new Set(rules.flatMap(({ apiGroups }) => apiGroups))];
});

/** The API groups in which the subject may write a status, as their controller does. */
export const reconciledGroupsOf = memoized((context, subject): string[] => {
  const rules = grantsTo(context, subject).flatMap(({ rules, isBroad }) => (isBroad ? [] : rules));
  const ofStatus = rules.filter(({ resources }) =>
    resources.some((name) => name === '*' || name.endsWith('/status')),
  );
  return [...new Set(ofStatus.flatMap(({ apiGroups }) => apiGroups))];
});

function fitOf(context: Context, rules: readonly PolicyRule[], { groupKind, name }: Target): number {
  const plural = context.graph.kind(groupKind)?.plural ?? '';
  const apiGroup = apiGroupOf(groupKind);
  const applying = rules.filter(({ resourceNames }) => resourceNames?.includes(name ?? '') ?? true);
  const allows = (group: string, ...resources: string[]): boolean =>
    applying.some(
      (rule) => rule.apiGroups.includes(group) && rule.resources.some((one) => resources.includes(one)),
    );
  // Some of Kubernetes' own kinds take a change of finalizers through a subresource.
  const own = [plural, ...(isKubernetesGroup(apiGroup) ? [`${plural}/status`, `${plural}/finalize`] : [])];
  if (allows(apiGroup, ...own, '*')) {
    if (allows(apiGroup, `${plural}/status`, '*/status')) return FIT.status;
    return allows(apiGroup, ...own) ? FIT.kind : FIT.group;
  }
  return allows('*', ...own, '*') ? FIT.anything : FIT.none;
}

/** Keyed `kind namespace`: the grants in that namespace or, without one, everywhere, whose role may cover the kind. */
const grantsOn = memoized((context, key): Grant[] => {
  const [groupKind = '', namespace = ''] = key.split(' ');
  const { graph } = context;
  const roles = [...new Set(['', namespace])].flatMap((scope) =>
    [apiGroupOf(groupKind), '*'].flatMap((group) => graph.indexed('roleGroups', `${scope} ${group}`)),
  );
  const covers = (role: ObjectRecord): boolean => {
    const rules = (factsOf(role, 'role')?.rules ?? []).filter(allowsUpdates);
    return (
      fitOf(
        context,
        rules.map((rule) => ({ ...rule, resourceNames: undefined })),
        { groupKind },
      ) > FIT.none
    );
  };
  return [...new Set(roles)]
    .filter(covers)
    .flatMap(({ kind, name }) => graph.indexed('bindingRoles', `${namespace} ${kind} ${name}`))
    .sort(compareRefs)
    .flatMap((binding) => grantsBy(context, binding));
});

function grantsOver(context: Context, { groupKind, namespace = '' }: Target): Grant[] {
  return [...new Set(['', namespace])].flatMap((scope) => grantsOn(context, `${groupKind} ${scope}`));
}

/** The objects of a kind that some role names. Keyed `kind namespace`. */
export const namedByRoles = memoized((context, key): string[] => {
  const [groupKind = '', namespace] = key.split(' ');
  const rules = grantsOver(context, { groupKind, namespace }).flatMap((grant) => grant.rules);
  const names = rules.flatMap((rule) =>
    (rule.resourceNames ?? []).filter((name) => fitOf(context, [rule], { groupKind, name }) > FIT.none),
  );
  return [...new Set(names)].sort();
});

const rightsByKey = memoized((context, key): Right[] => {
  const [groupKind = '', namespace, name] = key.split(' ');
  const target = { groupKind, namespace, name };
  const bySubject = Map.groupBy(grantsOver(context, target), ({ subject }) => subject);
  return [...bySubject].flatMap(([subject, all]): Right[] => {
    const grants = all.filter(({ rules }) => fitOf(context, rules, target) > FIT.none);
    const rules = grants.flatMap((grant) => (grant.isBroad ? [] : grant.rules));
    const fit = Math.max(FIT.anything, fitOf(context, rules, target));
    const isNarrow = grants.every(
      (grant) =>
        grant.binding.namespace !== undefined || fitOf(context, grant.rules, { groupKind }) === FIT.none,
    );
    const [closest] = grants.toSorted(
      (a, b) => fitOf(context, b.rules, target) - fitOf(context, a.rules, target),
    );
    return closest ? [{ subject, binding: closest.binding, fit, isNarrow }] : [];
  });
});

/** Who may update these objects, each subject once. */
export function rightsOver(context: Context, { groupKind, namespace = '', name = '' }: Target): Right[] {
  return rightsByKey(context, `${groupKind} ${namespace} ${name}`);
}

/** An account's right to update these objects, its own or through the groups that every account is in. */
export function rightOf(context: Context, account: string, target: Target): Right | undefined {
  const groups = ['authenticated', 'serviceaccounts', `serviceaccounts:${account.split('/')[0] ?? ''}`];
  const rights = rightsOver(context, target);
  const shared = rights.find(({ subject }) => groups.some((group) => subject === `Group:system:${group}`));
  return rights.find(({ subject }) => subject === account) ?? (shared && { ...shared, fit: FIT.anything });
}

/** Whether the account has a role made for this kind, in whichever namespace. */
export function worksOn(context: Context, account: string, groupKind: string): boolean {
  return grantsTo(context, account).some(
    ({ rules, isBroad }) => !isBroad && fitOf(context, rules, { groupKind }) > FIT.anything,
  );
}

/** Only then may a right be called missing. */
export function seesRights({ graph }: Context, namespace: string | undefined): boolean {
  return RBAC_KINDS.every((kind) => graph.isLive(kind, kind.startsWith('Cluster') ? undefined : namespace));
}
