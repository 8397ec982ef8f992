import {
  CLAIM,
  CRON_JOB,
  DAEMON_SET,
  DEPLOYMENT,
  ENDPOINT_SLICE,
  JOB,
  POD,
  REPLICA_SET,
  SERVICE,
  STATEFUL_SET,
} from '@/lib/model/objects/kinds';
import type { ObjectRecord } from '@/lib/model/objects/record';
import type { GroupKind } from '@/lib/model/objects/ref';

/** A label or annotation that a controller puts only on objects that it owns. */
export interface OwnerMark {
  on: GroupKind;
  /** The label or annotation; without one, the kind itself is the mark. */
  key?: string;
  when?: (record: ObjectRecord) => boolean;
  ownerKinds: GroupKind[];
  /** The owner's name, from the mark's value or the object's own name. */
  ownerName?: (value: string, name: string) => string;
  /** The label that holds the owner's UID: a namesake with another is not the owner. */
  uidLabel?: string;
}

const CERTIFICATE = 'Certificate.cert-manager.io';
const CERTIFICATE_REQUEST = 'CertificateRequest.cert-manager.io';
const ORDER = 'Order.acme.cert-manager.io';
const CHALLENGE = 'Challenge.acme.cert-manager.io';
const MACHINE = 'Machine.cluster.x-k8s.io';
const MACHINE_SET = 'MachineSet.cluster.x-k8s.io';
const HTTP_SOLVER = 'acme.cert-manager.io/http01-solver';

const fromValue = (value: string): string => value;
const withoutSuffix = (_: string, name: string): string => name.replace(/-[^-]+$/, '');

/** The first that fits decides. */
const MARKS: OwnerMark[] = [
  {
    on: POD,
    key: 'batch.kubernetes.io/job-name',
    ownerKinds: [JOB],
    ownerName: fromValue,
    uidLabel: 'batch.kubernetes.io/controller-uid',
  },
  { on: POD, key: 'controller-uid', ownerKinds: [JOB], ownerName: withoutSuffix, uidLabel: 'controller-uid' },
  {
    on: POD,
    key: 'statefulset.kubernetes.io/pod-name',
    ownerKinds: [STATEFUL_SET],
    ownerName: withoutSuffix,
  },
  { on: POD, key: 'pod-template-hash', ownerKinds: [REPLICA_SET], ownerName: withoutSuffix },
  { on: POD, key: 'pod-template-generation', ownerKinds: [DAEMON_SET], ownerName: withoutSuffix },
  { on: POD, key: HTTP_SOLVER, ownerKinds: [CHALLENGE] },
  { on: SERVICE, key: HTTP_SOLVER, ownerKinds: [CHALLENGE] },
  { on: 'Ingress.networking.k8s.io', key: HTTP_SOLVER, ownerKinds: [CHALLENGE] },
  { on: REPLICA_SET, key: 'pod-template-hash', ownerKinds: [DEPLOYMENT], ownerName: withoutSuffix },
  {
    on: 'ControllerRevision.apps',
    when: ({ labels }) => 'controller.kubernetes.io/hash' in labels || 'controller-revision-hash' in labels,
    ownerKinds: [STATEFUL_SET, DAEMON_SET],
    ownerName: withoutSuffix,
  },
  {
    on: JOB,
    key: 'batch.kubernetes.io/cronjob-scheduled-timestamp',
    ownerKinds: [CRON_JOB],
    ownerName: withoutSuffix,
  },
  {
    on: ENDPOINT_SLICE,
    key: 'kubernetes.io/service-name',
    when: ({ labels }) =>
      labels['endpointslice.kubernetes.io/managed-by'] === 'endpointslice-controller.k8s.io',
    ownerKinds: [SERVICE],
    ownerName: fromValue,
  },
  { on: 'ResourceClaim.resource.k8s.io', key: 'resource.kubernetes.io/pod-claim-name', ownerKinds: [POD] },
  {
    on: CERTIFICATE_REQUEST,
    key: 'cert-manager.io/certificate-name',
    when: ({ annotations }) => 'cert-manager.io/certificate-revision' in annotations,
    ownerKinds: [CERTIFICATE],
    ownerName: fromValue,
  },
  { on: ORDER, ownerKinds: [CERTIFICATE_REQUEST], ownerName: withoutSuffix },
  { on: CHALLENGE, ownerKinds: [ORDER], ownerName: withoutSuffix },
  {
    on: 'Secret',
    key: 'cert-manager.io/next-private-key',
    ownerKinds: [CERTIFICATE],
    ownerName: withoutSuffix,
  },
  { on: MACHINE, key: 'cluster.x-k8s.io/set-name', ownerKinds: [MACHINE_SET], ownerName: fromValue },
  {
    on: MACHINE,
    key: 'cluster.x-k8s.io/control-plane-name',
    ownerKinds: ['KubeadmControlPlane.controlplane.cluster.x-k8s.io'],
    ownerName: fromValue,
  },
  {
    on: MACHINE,
    key: 'cluster.x-k8s.io/pool-name',
    ownerKinds: ['MachinePool.cluster.x-k8s.io'],
    ownerName: fromValue,
  },
  {
    on: MACHINE_SET,
    key: 'cluster.x-k8s.io/deployment-name',
    ownerKinds: ['MachineDeployment.cluster.x-k8s.io'],
    ownerName: fromValue,
  },
  {
    on: 'NodeClaim.karpenter.sh',
    key: 'karpenter.sh/nodepool',
    ownerKinds: ['NodePool.karpenter.sh'],
    ownerName: fromValue,
  },
  {
    on: 'HorizontalPodAutoscaler.autoscaling',
    key: 'scaledobject.keda.sh/name',
    ownerKinds: ['ScaledObject.keda.sh'],
    ownerName: fromValue,
  },
];
const MARKS_BY_KIND = Map.groupBy(MARKS, (mark) => mark.on);

export function markValue(record: ObjectRecord, { key }: OwnerMark): string | undefined {
  return key === undefined ? '' : (record.labels[key] ?? record.annotations[key]);
}

export function ownerMarkOf(record: ObjectRecord): OwnerMark | undefined {
  return MARKS_BY_KIND.get(record.groupKind)?.find(
    (mark) => markValue(record, mark) !== undefined && (mark.when?.(record) ?? true),
  );
}

/** A claim has no mark of its own: only a StatefulSet or a Pod can say that it should be owned. */
export function mayLackOwner(record: ObjectRecord): boolean {
  return record.owners.length === 0 && (record.groupKind === CLAIM || ownerMarkOf(record) !== undefined);
}
