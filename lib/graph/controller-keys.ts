// The keys under which the parts of a controller are indexed, so that a change to one disturbs no other.
import { MIRROR_POD } from '@/lib/model/objects/annotations';
import { factsOf, type PolicyRule, type Subject } from '@/lib/model/objects/facts';
import { LEASE, POD } from '@/lib/model/objects/kinds';
import { tellingWordsOf } from '@/lib/model/controllers/names';
import type { ObjectRecord } from '@/lib/model/objects/record';

/** What client-go, the CSI attacher and cert-manager append to the host in a holder's identity. */
const IDENTITY_SUFFIX = /(_|-external-(attacher|cert-manager-controller)).*$/;

/** It has no ServiceAccount, and acts by a kubeconfig on its Node. */
export function isStaticPod({ groupKind, annotations }: ObjectRecord): boolean {
  return groupKind === POD && MIRROR_POD in annotations;
}

/** What a controller can be installed as: the top of a tree of workloads, or a bare or static Pod. */
export function isTopWorkload(record: ObjectRecord): boolean {
  const { groupKind, owners, facts } = record;
  if (groupKind === POD) return owners.length === 0 || isStaticPod(record);
  return (
    facts?.type === 'workload' && !owners.some(({ kind }) => kind === 'Deployment' || kind === 'CronJob')
  );
}

/** Without the Nodes' heartbeats, which are many and change all the time. */
export function isLeaderLease({ groupKind, namespace }: ObjectRecord): boolean {
  return groupKind === LEASE && namespace !== 'kube-node-lease';
}

/** Empty once the Lease is released. */
export function hostOf(lease: ObjectRecord): string {
  return (factsOf(lease, 'lease')?.holder ?? '').replace(IDENTITY_SUFFIX, '');
}

/** The host, then the host less one and two of its last segments: the names that its workload can have. */
export function workloadNamesOf(host: string): string[] {
  const segments = host.split('-');
  return [0, 1, 2].map((cut) => segments.slice(0, segments.length - cut).join('-')).filter(Boolean);
}

/** `namespace/name` for a ServiceAccount, which can also be bound under its user name; else `Kind:name`. */
export function subjectKey({ kind, namespace = '', name }: Subject): string {
  if (kind === 'ServiceAccount') return `${namespace}/${name}`;
  const account = kind === 'User' ? /^system:serviceaccount:([^:]+):(.+)$/.exec(name) : undefined;
  return account ? account.slice(1).join('/') : `${kind}:${name}`;
}

export function allowsUpdates({ verbs }: PolicyRule): boolean {
  return verbs.some((verb) => ['*', 'update', 'patch'].includes(verb));
}

/** The names of the ServiceAccounts that a role singles out for impersonation. */
export function impersonatedBy(role: ObjectRecord): string[] | undefined {
  return factsOf(role, 'role')
    ?.rules.filter(
      ({ verbs, resources }) => verbs.includes('impersonate') && resources.includes('serviceaccounts'),
    )
    .flatMap(({ resourceNames = [] }) => resourceNames);
}

/** Of a workload and its programs, a Lease with its holder and managers, or a binding's subjects. */
export function tellingWordsIn(record: ObjectRecord): string[] {
  const names = isTopWorkload(record)
    ? [record.name, ...(factsOf(record, 'workload')?.programs ?? [])]
    : isLeaderLease(record)
      ? [record.name, hostOf(record), ...record.managers.map(({ name }) => name)]
      : (factsOf(record, 'binding')?.subjects.map(({ name }) => name) ?? []);
  return names.length === 0 ? names : [...new Set(names.flatMap(tellingWordsOf))];
}
