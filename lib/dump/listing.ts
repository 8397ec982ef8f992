import { fields, type Json } from '@/lib/kube/connect/json';
import { factsOf } from '@/lib/model/objects/facts';
import { SERVICE_ACCOUNT } from '@/lib/model/objects/kinds';
import { isTerminating, type ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';

/** No cluster is without these, and each has a ServiceAccount. */
export const PERMANENT_NAMESPACES = ['default', 'kube-system', 'kube-public'];
/** Kubernetes makes these itself and nobody asks for them by name, so a list that has one was a list of the kind. */
const LANDMARKS = new Set([
  'ConfigMap kube-root-ca.crt',
  'Namespace kube-public',
  'APIService.apiregistration.k8s.io v1.',
  'ClusterRole.rbac.authorization.k8s.io system:basic-user',
  'ClusterRoleBinding.rbac.authorization.k8s.io system:basic-user',
]);
const APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** What people select objects by: with `-l`, `-f`, `--field-selector` or jq. */
function traitsOf(record: ObjectRecord, object: Json): Set<string> {
  const { nodeName, phase = 'Running' } = factsOf(record, 'pod') ?? {};
  return new Set([
    ...Object.entries(record.labels).map(([key, value]) => `label ${key}=${value}`),
    ...(APPLIED in fields(object.metadata, 'annotations') ? ['applied'] : []),
    ...(isTerminating(record) ? ['terminating'] : []),
    ...(nodeName ? [`node ${nodeName}`] : []),
    ...(phase === 'Running' ? [] : ['not running']),
  ]);
}

/** One list in a file: the only kind of evidence that there were no other objects. It speaks only for itself. */
export class Listing {
  /** For each of its kinds, the namespaces that its objects were in. A kind without objects has none. */
  readonly namespaces = new Map<GroupKind, Set<string>>();
  private hasLandmark = false;
  private sharedTraits?: Set<string>;

  constructor(
    /** The API server's own `PodList`, kubectl's `List`, or a bare array. */
    private readonly form: 'typed' | 'kubectl' | 'array',
    /** As in `PathHints`. */
    readonly place: readonly string[],
  ) {}

  /** `--all-namespaces` puts two namespaces in one list. So does joining lists, which its ServiceAccounts give away. */
  get isOfAllNamespaces(): boolean {
    const withAccounts = this.namespaces.get(SERVICE_ACCOUNT);
    if (withAccounts) return PERMANENT_NAMESPACES.every((name) => withAccounts.has(name));
    return new Set(this.namespaces.values().flatMap((names) => names)).size > 1;
  }

  add(record: ObjectRecord, object: Json): void {
    const { groupKind, namespace, name } = record;
    const names = this.namespaces.get(groupKind) ?? new Set();
    this.namespaces.set(groupKind, namespace ? names.add(namespace) : names);
    this.hasLandmark ||= LANDMARKS.has(`${groupKind} ${name}`);
    if (this.sharedTraits?.size === 0) return;
    const traits = traitsOf(record, object);
    this.sharedTraits = this.sharedTraits?.intersection(traits) ?? traits;
  }

  /**
   * kubectl prints the same `List` for names, for a selector, for `-f` and after a refusal, so that counts only where
   * it shows itself to be none of these. An array is what a bundle's collector writes, but also what jq does.
   */
  isComplete(isInBundle: boolean): boolean {
    if (this.form !== 'kubectl') return this.form === 'typed' || isInBundle;
    return this.sharedTraits?.size === 0 && (this.hasLandmark || this.isOfAllNamespaces);
  }
}
