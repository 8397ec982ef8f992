import { plural } from '@/lib/model/text/sentence';
import { apiGroupOf, type GroupKind, groupOf, kindNameOf } from './ref';

interface Placed {
  groupKind: GroupKind;
  namespace?: string;
  name: string;
}

export const NAMESPACE = 'Namespace';
export const NODE = 'Node';
export const POD = 'Pod';
export const CLAIM = 'PersistentVolumeClaim';
export const VOLUME = 'PersistentVolume';
export const SERVICE = 'Service';
export const SERVICE_ACCOUNT = 'ServiceAccount';
export const SECRET = 'Secret';
export const CONFIG_MAP = 'ConfigMap';
export const ENDPOINTS = 'Endpoints';
export const REPLICATION_CONTROLLER = 'ReplicationController';
export const CONTROLLER_REVISION = 'ControllerRevision.apps';
export const DEPLOYMENT = 'Deployment.apps';
export const STATEFUL_SET = 'StatefulSet.apps';
export const DAEMON_SET = 'DaemonSet.apps';
export const REPLICA_SET = 'ReplicaSet.apps';
export const JOB = 'Job.batch';
export const CRON_JOB = 'CronJob.batch';
/** The kinds that hold the template of a Pod. */
export const WORKLOADS = [
  DEPLOYMENT,
  STATEFUL_SET,
  DAEMON_SET,
  CRON_JOB,
  JOB,
  REPLICA_SET,
  REPLICATION_CONTROLLER,
];
export const STORAGE_CLASS = 'StorageClass.storage.k8s.io';
export const ATTACHMENT = 'VolumeAttachment.storage.k8s.io';
export const LEASE = 'Lease.coordination.k8s.io';
export const ROLE = 'Role.rbac.authorization.k8s.io';
export const CLUSTER_ROLE = 'ClusterRole.rbac.authorization.k8s.io';
export const ROLE_BINDING = 'RoleBinding.rbac.authorization.k8s.io';
export const CLUSTER_ROLE_BINDING = 'ClusterRoleBinding.rbac.authorization.k8s.io';
export const ENDPOINT_SLICE = 'EndpointSlice.discovery.k8s.io';
export const IP_ADDRESS = 'IPAddress.networking.k8s.io';
export const API_SERVICE = 'APIService.apiregistration.k8s.io';
export const CRD = 'CustomResourceDefinition.apiextensions.k8s.io';
export const WEBHOOK_CONFIGURATIONS = [
  'MutatingWebhookConfiguration.admissionregistration.k8s.io',
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io',
] as const;

/** The namespace that an object counts as being in: a Namespace is in itself. */
export function placeOf({ groupKind, namespace, name }: Placed): string {
  return groupKind === NAMESPACE ? name : (namespace ?? '');
}

/** The core group, `apps` and the like, and those under `k8s.io`; not `x-k8s.io`, where add-ons live. */
export function isKubernetesGroup(apiGroup: string): boolean {
  return !apiGroup.includes('.') || apiGroup.endsWith('.k8s.io');
}

/** The Gateway API is installed as CRDs, though its group is under `k8s.io`. */
export function isCustomKind(groupKind: GroupKind): boolean {
  const group = apiGroupOf(groupKind);
  return !isKubernetesGroup(group) || group === 'gateway.networking.k8s.io';
}

/** One kind as discovery lists it. */
export interface KindInfo {
  groupKind: GroupKind;
  kind: string;
  /** The version that is watched and written, with its group: `apps/v1`. */
  apiVersion: string;
  /** Every served version, with its group. */
  apiVersions: string[];
  plural: string;
  shortNames: string[];
  namespaced: boolean;
  /** False for kinds that are served but never listed, such as Events and the access reviews. */
  watched: boolean;
}

/** The name that the kind's CRD has, if it has one. */
export function definitionNameOf({ plural, apiVersion }: KindInfo): string {
  return `${plural}.${groupOf(apiVersion)}`;
}

/** A kind that is no longer served is given the plural that it most likely had. */
export function pluralOf(groupKind: GroupKind, info: KindInfo | undefined): string {
  return info?.plural ?? plural(kindNameOf(groupKind).toLowerCase());
}

/** The plural with its group: `pods`, `deployments.apps`. */
export function resourceOf(groupKind: GroupKind, info: KindInfo | undefined): string {
  return pluralOf(groupKind, info) + groupKind.slice(kindNameOf(groupKind).length);
}

/** As kubectl takes a name: `secrets`, `cm`, `Deployment.apps`, `widgets.example.com`. */
export function isKindNamed(
  info: Pick<KindInfo, 'kind' | 'apiVersion' | 'plural' | 'shortNames'>,
  name: string,
): boolean {
  const [resource = '', ...group] = name.toLowerCase().split('.');
  const isOfGroup = group.length === 0 || group.join('.') === groupOf(info.apiVersion);
  return isOfGroup && [info.kind.toLowerCase(), info.plural, ...info.shortNames].includes(resource);
}

export interface Discovery {
  kinds: KindInfo[];
  /** Group versions that are registered but did not answer, so that their kinds are not known. */
  broken: { apiVersion: string; message: string }[];
  /** False if a kind that is absent from `kinds` may yet be served, as in most dumps. */
  complete: boolean;
  /** The release of Kubernetes that the server behaves as: `1.34`. */
  version?: string;
}

/** Secrets and ConfigMaps, of which only the metadata is ever fetched. */
export function holdsValues({ apiVersion, kind }: { apiVersion: string; kind: string }): boolean {
  return apiVersion === 'v1' && [SECRET, CONFIG_MAP].includes(kind);
}
