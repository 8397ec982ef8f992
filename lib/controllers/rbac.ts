import { factsOf, type PolicyRule, type Subject } from '@/lib/model/facts';
import { CLUSTER_ROLE, CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING } from '@/lib/model/kinds';
import { compareRefs, groupOf, type Ref, refOf } from '@/lib/model/ref';
import { type Context, memoized } from '@/lib/graph/context';
import type { HolderGroup } from '@/lib/graph/index-keys';

/** Given to people for everything in a namespace, and aggregated from every operator's rules. */
const PEOPLES_ROLES = ['admin', 'edit', 'view'];

/** Not every `system:` name: a provider's controllers, and whole groups of ServiceAccounts, bear such names too. */
const KUBERNETES_USERS = /^system:(masters|nodes?(:.*)?|kube-.*|apiserver|bootstrappers.*|monitoring)$/;

/** One subject of one binding. */
export interface Grant {
  subject: Subject;
  binding: Ref;
  /** Only the rules that allow an update. Empty if the role is gone. */
  rules: PolicyRule[];
  /** The role is one that people are given wholesale. */
  broad: boolean;
}

export interface Right extends Pick<Grant, 'subject' | 'binding'> {
  /** The rule names the kind's API group, in a role made for the purpose. Any other identifies nobody. */
  specific: boolean;
  /** Every API group that the subject's roles name for updates. */
  apiGroups: string[];
}

export function subjectKey({ kind, namespace, name }: Subject): string {
  return kind === 'ServiceAccount' ? `${namespace ?? ''}/${name}` : `${kind}:${name}`;
}

function allows(values: string[], ...wanted: string[]): boolean {
  return values.some((value) => value === '*' || wanted.includes(value));
}

/** Kubernetes' own controllers have ServiceAccounts but no workloads, and would all look uninstalled. */
function isKubernetesOwn(subject: Subject, roleName: string): boolean {
  if (subject.kind !== 'ServiceAccount') return KUBERNETES_USERS.test(subject.name);
  return subject.namespace === 'kube-system' && roleName.startsWith('system:');
}

/** A ServiceAccount can also be bound under its user name. */
function normalised(subject: Subject, bindingNamespace: string | undefined): Subject {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):(.+)$/.exec(subject.name) ?? [];
  if (subject.kind === 'User' && name) return { kind: 'ServiceAccount', namespace, name };
  if (subject.kind !== 'ServiceAccount') return subject;
  return { ...subject, namespace: subject.namespace ?? bindingNamespace };
}

export const allGrants = memoized(({ graph }): Grant[] =>
  [...graph.ofKind(CLUSTER_ROLE_BINDING), ...graph.ofKind(ROLE_BINDING)]
    .sort(compareRefs)
    .flatMap((binding) => {
      const facts = factsOf(binding, 'binding');
      if (!facts) return [];
      const { kind, name } = facts.role;
      const role =
        kind === 'Role'
          ? graph.named(ROLE, binding.namespace, name)
          : graph.named(CLUSTER_ROLE, undefined, name);
      const rules = (factsOf(role, 'role')?.rules ?? []).filter(({ verbs }) =>
        allows(verbs, 'update', 'patch'),
      );
      const broad = kind !== 'Role' && PEOPLES_ROLES.includes(name);
      return facts.subjects
        .map((subject) => normalised(subject, binding.namespace))
        .filter((subject) => !isKubernetesOwn(subject, name))
        .map((subject) => ({ subject, binding: refOf(binding), rules, broad }));
    }),
);

/** The API groups that each subject's roles name for updates, by `subjectKey`. */
export const apiGroupsBySubject = memoized((context): Map<string, string[]> => {
  const purposeful = allGrants(context).filter(({ broad }) => !broad);
  return new Map(
    [...Map.groupBy(purposeful, ({ subject }) => subjectKey(subject))].map(([key, grants]) => [
      key,
      [...new Set(grants.flatMap(({ rules }) => rules.flatMap((rule) => rule.apiGroups)))],
    ]),
  );
});

/** Who may update objects of a kind, by the namespace in which they may; `''` is everywhere. */
const rightsOn = memoized((context, groupKind): Map<string, Right[]> => {
  const info = context.graph.kind(groupKind);
  if (!info) return new Map();
  const apiGroup = groupOf(info.apiVersion);
  const resources = [info.plural, `${info.plural}/finalize`, `${info.plural}/finalizers`];
  const groupsOf = apiGroupsBySubject(context);
  const rights = allGrants(context).flatMap(({ subject, binding, rules, broad }): Right[] => {
    const fitting = rules.filter(
      (rule) => allows(rule.apiGroups, apiGroup) && allows(rule.resources, ...resources),
    );
    if (fitting.length === 0) return [];
    const specific = !broad && fitting.some((rule) => rule.apiGroups.includes(apiGroup));
    return [{ subject, binding, specific, apiGroups: groupsOf.get(subjectKey(subject)) ?? [] }];
  });
  return Map.groupBy(rights, ({ binding }) => binding.namespace ?? '');
});

/** Who may update these holders. */
export function rightsOver(context: Context, { groupKind, namespace = '' }: HolderGroup): Right[] {
  return [...new Set(['', namespace])].flatMap((scope) => rightsOn(context, groupKind).get(scope) ?? []);
}

/** The subjects that have a role made for a kind, in whichever namespace, by `subjectKey`. */
export const specialistsOn = memoized((context, groupKind): Set<string> => {
  const rights = [...rightsOn(context, groupKind).values()].flat();
  return new Set(rights.filter(({ specific }) => specific).map(({ subject }) => subjectKey(subject)));
});
