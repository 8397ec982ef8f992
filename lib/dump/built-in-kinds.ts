import type { KindInfo } from '@/lib/model/objects/kinds';
import { groupKindOf } from '@/lib/model/objects/ref';
import { plural } from '@/lib/model/text/sentence';

/** What Kubernetes 1.34 lists and watches. Short names follow a colon, and a star marks a cluster-scoped kind. */
const KINDS_BY_VERSION = {
  v1: `ConfigMap:cm Endpoints:ep LimitRange:limits *Namespace:ns *Node:no PersistentVolumeClaim:pvc
    *PersistentVolume:pv Pod:po PodTemplate ReplicationController:rc ResourceQuota:quota Secret
    ServiceAccount:sa Service:svc`,
  'admissionregistration.k8s.io/v1': `*MutatingWebhookConfiguration *ValidatingAdmissionPolicy
    *ValidatingAdmissionPolicyBinding *ValidatingWebhookConfiguration`,
  'apiextensions.k8s.io/v1': '*CustomResourceDefinition:crd:crds',
  'apiregistration.k8s.io/v1': '*APIService',
  'apps/v1': 'ControllerRevision DaemonSet:ds Deployment:deploy ReplicaSet:rs StatefulSet:sts',
  'autoscaling/v2': 'HorizontalPodAutoscaler:hpa',
  'batch/v1': 'CronJob:cj Job',
  'certificates.k8s.io/v1': '*CertificateSigningRequest:csr',
  'coordination.k8s.io/v1': 'Lease',
  'discovery.k8s.io/v1': 'EndpointSlice',
  'flowcontrol.apiserver.k8s.io/v1': '*FlowSchema *PriorityLevelConfiguration',
  'networking.k8s.io/v1': '*IngressClass Ingress:ing *IPAddress:ip NetworkPolicy:netpol *ServiceCIDR',
  'node.k8s.io/v1': '*RuntimeClass',
  'policy/v1': 'PodDisruptionBudget:pdb',
  'rbac.authorization.k8s.io/v1': '*ClusterRoleBinding *ClusterRole RoleBinding Role',
  'resource.k8s.io/v1': '*DeviceClass ResourceClaim ResourceClaimTemplate *ResourceSlice',
  'scheduling.k8s.io/v1': '*PriorityClass:pc',
  'storage.k8s.io/v1': `*CSIDriver *CSINode CSIStorageCapacity *StorageClass:sc *VolumeAttachment
    *VolumeAttributesClass:vac`,
};

/** A kind of which only the name and the scope are known. */
export function guessedKind(apiVersion: string, kind: string, namespaced: boolean): KindInfo {
  return {
    groupKind: groupKindOf({ apiVersion, kind }),
    kind,
    apiVersion,
    apiVersions: [apiVersion],
    plural: plural(kind.toLowerCase()),
    shortNames: [],
    namespaced,
    watched: true,
  };
}

/** Most dumps carry no discovery, so this stands in for it. */
export const BUILT_IN_KINDS: readonly KindInfo[] = Object.entries(KINDS_BY_VERSION).flatMap(
  ([apiVersion, entries]) =>
    entries.split(/\s+/).map((entry) => {
      const [kind = '', ...shortNames] = entry.replace('*', '').split(':');
      return { ...guessedKind(apiVersion, kind, !entry.startsWith('*')), shortNames };
    }),
);

const BY_FILE_NAME = new Map(
  BUILT_IN_KINDS.flatMap((info) =>
    [info.plural, info.kind.toLowerCase(), ...info.shortNames.flatMap((name) => [name, `${name}s`])].map(
      (name) => [name, info],
    ),
  ),
);

/** The kind that a file or folder is named after: `pods`, `pvcs`, `storage-classes`, `deployments.apps`. */
export function builtInKindNamed(name: string): KindInfo | undefined {
  const [resource = '', ...group] = name.toLowerCase().split('.');
  const info = BY_FILE_NAME.get(resource.replace(/[-_]/g, ''));
  return group.length === 0 || info?.apiVersion.startsWith(`${group.join('.')}/`) ? info : undefined;
}
