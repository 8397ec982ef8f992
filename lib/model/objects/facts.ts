// The little of spec and status that diagnosis needs, for the few kinds where metadata is not enough.
import type { Link } from '@/lib/model/relations/links';

export interface LabelSelector {
  matchLabels?: Record<string, string>;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
}

export interface ServiceName {
  namespace: string;
  name: string;
}

export interface NamespaceFacts {
  type: 'namespace';
  specFinalizers: string[];
  /** Only those that are `True`: a healthy-looking one proves nothing. */
  conditions: Condition[];
}

export const OUT_OF_SERVICE = 'node.kubernetes.io/out-of-service';

export interface NodeFacts {
  type: 'node';
  /** The Ready condition's status; absent if it never reported. */
  ready?: string;
  /** It bears the taint by which someone vouches that the machine is off. */
  outOfService?: boolean;
}

export interface PodFacts {
  type: 'pod';
  nodeName?: string;
  /** The one Node that its affinity allows, as a DaemonSet sets it. */
  pinnedTo?: string;
  gracePeriodSeconds?: number;
  serviceAccount: string;
  /** As a workload's. */
  programs?: string[];
  phase?: string;
  ready: boolean;
  /** Why it does not run: `CrashLoopBackOff`, `Unschedulable`. */
  trouble?: string;
  /** The container that has that trouble. */
  troubled?: { container: string; restarts: number };
  /** What its spec names, by `POD_USES`. Absent in a dump that did not keep it. */
  uses?: Link[];
  /** Names of the claims that it mounts; an ephemeral volume's is `<pod>-<volume>`. */
  claims: string[];
  ephemeralClaims: string[];
}

export const JOB_OUTCOMES = ['Complete', 'Failed'] as const;
type JobOutcome = (typeof JOB_OUTCOMES)[number];

export interface WorkloadFacts {
  type: 'workload';
  selector?: LabelSelector;
  /** Wanted Pods: `replicas`, a DaemonSet's `desiredNumberScheduled`, an unfinished Job's `parallelism`. */
  replicas: number;
  readyReplicas: number;
  serviceAccount: string;
  /** The names of its containers, and those of their commands and images without path or tag. */
  programs: string[];
  /** As a Pod's. */
  uses?: Link[];
  /** Why its controller gets no further: `ProgressDeadlineExceeded`, `FailedCreate`. */
  stalled?: string;
  /** A Job's `spec.managedBy`. */
  managedBy?: string;
  /** The names of a StatefulSet's claim templates. */
  claimTemplates?: string[];
  /** A StatefulSet's claim templates, only if `whenDeleted` is `Delete`. */
  ownedClaimTemplates?: string[];
  /** A StatefulSet's claim templates, only if `whenScaled` is `Delete`. */
  scaledClaimTemplates?: string[];
  firstOrdinal?: number;
  /** The ControllerRevision that a StatefulSet wants its Pods to have. */
  revision?: string;
  /** How many of a StatefulSet's first Pods keep their revision: all of them under OnDelete. */
  partition?: number;
  revisionHistoryLimit?: number;
  /** How many finished Jobs a CronJob keeps. */
  jobHistoryLimits?: Record<JobOutcome, number>;
  outcome?: JobOutcome;
  /** The outcome that a Job has reached, and declares once its Pods have gone. */
  pendingOutcome?: JobOutcome;
  startedAt?: number;
  ttlSecondsAfterFinished?: number;
  /** How many more of a Job's Pods can fail without any risk that the Job does. */
  retriesLeft?: number;
}

export interface ClaimFacts {
  type: 'claim';
  phase?: string;
  storageClass?: string;
  volumeName?: string;
  /** As a quantity: `10Gi`. */
  size?: string;
  /** Wanted, current and target VolumeAttributesClass. */
  attributesClasses: string[];
}

export interface VolumeFacts {
  type: 'volume';
  phase?: string;
  claim?: { namespace: string; name: string; uid?: string };
  reclaimPolicy?: string;
  size?: string;
  driver?: string;
  /** Who can delete its storage: kube-controller-manager, a provisioner outside it, or nobody. */
  deleter?: 'kubernetes' | 'provisioner' | 'nobody';
  attributesClasses: string[];
}

export interface AttachmentFacts {
  type: 'attachment';
  volumeName?: string;
  nodeName: string;
  driver?: string;
  detachError?: string;
}

export interface CsiNodeFacts {
  type: 'csi-node';
  drivers: string[];
}

export interface LeaseFacts {
  type: 'lease';
  holder?: string;
  renewedAt?: number;
  durationSeconds?: number;
}

export interface PolicyRule {
  apiGroups: string[];
  resources: string[];
  verbs: string[];
  resourceNames?: string[];
}

export interface RoleFacts {
  type: 'role';
  rules: PolicyRule[];
}

export interface Subject {
  kind: string;
  name: string;
  namespace?: string;
}

export interface BindingFacts {
  type: 'binding';
  role: { kind: string; name: string };
  subjects: Subject[];
}

export interface ServiceFacts {
  type: 'service';
  /** Of type ExternalName, so it has no endpoints by design. */
  external: boolean;
  selector?: LabelSelector;
  clusterIPs?: string[];
}

export interface EndpointSliceFacts {
  type: 'endpoint-slice';
  readyEndpoints: number;
}

export interface ApiServiceFacts {
  type: 'api-service';
  service?: ServiceName;
  available?: Condition;
}

export interface CrdFacts {
  type: 'crd';
  group: string;
  kind: string;
  /** Present if the strategy is `Webhook`; without `service` if it is reached by URL. */
  conversion?: { service?: ServiceName };
  /** Every version that an instance may be stored in. */
  storedVersions?: string[];
  /** No version has `served: true`. */
  isUnserved?: boolean;
  /** Only those that are `True`. */
  conditions: Condition[];
}

export interface Webhook {
  name: string;
  failsClosed: boolean;
  /** Absent if it is reached by URL. */
  service?: ServiceName;
  rules: {
    apiGroups: string[];
    apiVersions: string[];
    resources: string[];
    operations: string[];
    scope?: string;
  }[];
  matchPolicy: string;
  namespaceSelector?: LabelSelector;
  objectSelector?: LabelSelector;
  /** It has CEL `matchConditions`, which only the API server can evaluate. */
  conditional: boolean;
}

export interface WebhookConfigurationFacts {
  type: 'webhook-configuration';
  webhooks: Webhook[];
}

/** The conditions by which custom resources tell their health: those that should hold, and those that should not. */
export const CONDITIONS = {
  good: ['Ready', 'Available', 'Healthy', 'Succeeded', 'Programmed', 'Accepted', 'Synced'],
  bad: ['Stalled', 'Degraded', 'Failed'],
  busy: ['Reconciling', 'Progressing', 'Issuing'],
};
export const CONVENTIONAL_CONDITIONS = Object.values(CONDITIONS).flat();

/** Of a custom resource. */
export interface StatusFacts {
  type: 'status';
  /** Only the conventional ones. */
  conditions: Condition[];
  /** Its controller has not yet seen its latest generation. */
  isBehind?: boolean;
}

export interface FactsByKind {
  Namespace: NamespaceFacts;
  Node: NodeFacts;
  Pod: PodFacts;
  PersistentVolumeClaim: ClaimFacts;
  PersistentVolume: VolumeFacts;
  Service: ServiceFacts;
  ReplicationController: WorkloadFacts;
  'Deployment.apps': WorkloadFacts;
  'StatefulSet.apps': WorkloadFacts;
  'DaemonSet.apps': WorkloadFacts;
  'ReplicaSet.apps': WorkloadFacts;
  'Job.batch': WorkloadFacts;
  'CronJob.batch': WorkloadFacts;
  'VolumeAttachment.storage.k8s.io': AttachmentFacts;
  'CSINode.storage.k8s.io': CsiNodeFacts;
  'Lease.coordination.k8s.io': LeaseFacts;
  'Role.rbac.authorization.k8s.io': RoleFacts;
  'ClusterRole.rbac.authorization.k8s.io': RoleFacts;
  'RoleBinding.rbac.authorization.k8s.io': BindingFacts;
  'ClusterRoleBinding.rbac.authorization.k8s.io': BindingFacts;
  'EndpointSlice.discovery.k8s.io': EndpointSliceFacts;
  'APIService.apiregistration.k8s.io': ApiServiceFacts;
  'CustomResourceDefinition.apiextensions.k8s.io': CrdFacts;
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io': WebhookConfigurationFacts;
  'MutatingWebhookConfiguration.admissionregistration.k8s.io': WebhookConfigurationFacts;
}

export type Facts = FactsByKind[keyof FactsByKind] | StatusFacts;

/** Too many and too large to watch whole: their facts are fetched by namespace, when diagnosis asks. */
const ON_DEMAND = ['Pod', 'EndpointSlice.discovery.k8s.io'];

export function isOnDemand(groupKind: string): boolean {
  return ON_DEMAND.includes(groupKind);
}

export function factsOf<Type extends Facts['type']>(
  record: { facts?: Facts } | undefined,
  type: Type,
): Extract<Facts, { type: Type }> | undefined {
  return record?.facts?.type === type ? (record.facts as Extract<Facts, { type: Type }>) : undefined;
}

export function hasEnded({ phase }: PodFacts): boolean {
  return phase === 'Succeeded' || phase === 'Failed';
}

/** The kind that a CRD defines, as `Kind.group`. */
export function definedKindOf(crd: { facts?: Facts }): string {
  const facts = factsOf(crd, 'crd');
  return `${facts?.kind ?? ''}.${facts?.group ?? ''}`;
}
