// The `uses` relation, for the guard finalizers outside kube-controller-manager. Each follows its project's source.
import { CLAIM, POD, SECRET } from '@/lib/model/objects/kinds';
import { matchGlob } from '@/lib/model/controllers/names';
import type { GroupKind } from '@/lib/model/objects/ref';

export interface Use {
  /** What a record calls this relation. It is stored in dumps. */
  id: string;
  /** The guards that wait on it. */
  finalizers: string[];
  /** The kind whose field names another object. May hold `*`, and then the named one is in the same API group. */
  from: GroupKind;
  /** The field, through lists. It holds a name, or a reference with a `name` and perhaps a `kind`. */
  path: string;
  /** The kind that it names. Without one, the reference says. */
  to?: GroupKind;
  /** It counts only while this field does not have one of these values. */
  unless?: [path: string, ...values: string[]];
  /** The guard is on the object that names, and waits for the named. Otherwise it is the other way round. */
  waitsForNamed?: boolean;
  /** The named object may be in another namespace. */
  crossesNamespaces?: boolean;
  /** The guard's controller deletes the awaited object itself. */
  isDeletedAlong?: boolean;
  /** The guard waits only on an object that has an owner. */
  needsOwner?: boolean;
  /** Completes "<awaited> … <holder>". */
  words: string;
}

const SNAPSHOT = 'VolumeSnapshot.snapshot.storage.k8s.io';
export const SNAPSHOT_CONTENT = 'VolumeSnapshotContent.snapshot.storage.k8s.io';
export const APPLICATION = 'Application.argoproj.io';
export const ARGO_FINALIZER = 'resources-finalizer.argocd.argoproj.io';
const QUEUE = 'ClusterQueue.kueue.x-k8s.io';
const KUEUE = ['kueue.x-k8s.io/resource-in-use'];
const PROVISIONED: Use['unless'] = ['status.phase', 'Bound', 'Lost'];

export const USES: readonly Use[] = [
  {
    id: 'snapshot-source',
    finalizers: ['snapshot.storage.kubernetes.io/pvc-as-source-protection'],
    from: SNAPSHOT,
    path: 'spec.source.persistentVolumeClaimName',
    to: CLAIM,
    unless: ['status.readyToUse', 'true'],
    words: 'is an unfinished snapshot of',
  },
  {
    id: 'restore',
    finalizers: ['snapshot', 'provisioner'].map(
      (by) => `${by}.storage.kubernetes.io/volumesnapshot-as-source-protection`,
    ),
    from: CLAIM,
    path: 'spec.dataSource',
    to: SNAPSHOT,
    unless: PROVISIONED,
    words: 'is still being restored from',
  },
  {
    id: 'clone',
    finalizers: ['provisioner.storage.kubernetes.io/cloning-protection'],
    from: CLAIM,
    path: 'spec.dataSource',
    to: CLAIM,
    unless: PROVISIONED,
    words: 'is still being cloned from',
  },
  {
    id: 'snapshot-content',
    finalizers: ['snapshot.storage.kubernetes.io/volumesnapshot-bound-protection'],
    from: SNAPSHOT_CONTENT,
    path: 'spec.volumeSnapshotRef',
    to: SNAPSHOT,
    unless: ['spec.deletionPolicy', 'Retain'],
    isDeletedAlong: true,
    words: 'holds the data of',
  },
  {
    id: 'gateway-class',
    finalizers: ['gateway-exists-finalizer.gateway.networking.k8s.io'],
    from: 'Gateway.gateway.networking.k8s.io',
    path: 'spec.gatewayClassName',
    to: 'GatewayClass.gateway.networking.k8s.io',
    words: 'uses',
  },
  {
    id: 'device',
    finalizers: ['resource.kubernetes.io/delete-protection'],
    from: 'ResourceClaim.resource.k8s.io',
    path: 'status.reservedFor',
    to: POD,
    waitsForNamed: true,
    words: 'has reserved',
  },
  {
    id: 'flavor',
    finalizers: KUEUE,
    from: QUEUE,
    path: 'spec.resourceGroups.flavors',
    to: 'ResourceFlavor.kueue.x-k8s.io',
    words: 'uses',
  },
  {
    id: 'admission-check',
    finalizers: KUEUE,
    from: QUEUE,
    path: 'spec.admissionChecks',
    to: 'AdmissionCheck.kueue.x-k8s.io',
    words: 'uses',
  },
  {
    id: 'node-class',
    finalizers: ['karpenter.k8s.aws/termination'],
    from: 'NodeClaim.karpenter.sh',
    path: 'spec.nodeClassRef',
    to: 'EC2NodeClass.karpenter.k8s.aws',
    words: 'uses',
  },
  {
    id: 'host-credentials',
    finalizers: ['baremetalhost.metal3.io/secret'],
    from: 'BareMetalHost.metal3.io',
    path: 'spec.bmc.credentialsName',
    to: SECRET,
    words: 'uses',
  },
  {
    id: 'provider-config',
    finalizers: ['in-use.crossplane.io'],
    from: 'ProviderConfigUsage.*',
    path: 'providerConfigRef',
    crossesNamespaces: true,
    words: 'records a use of',
  },
  {
    id: 'project',
    finalizers: [ARGO_FINALIZER],
    from: APPLICATION,
    path: 'spec.project',
    to: 'AppProject.argoproj.io',
    crossesNamespaces: true,
    words: 'belongs to',
  },
  {
    id: 'usage',
    finalizers: ['usage.apiextensions.crossplane.io'],
    from: '*Usage.*.crossplane.io',
    path: 'spec.by',
    waitsForNamed: true,
    needsOwner: true,
    words: 'is the user in',
  },
];

const usesByKind = new Map<GroupKind, Use[]>();

/** The relations in which this kind names another. Kept, since it is asked for every object. */
export function usesFrom(groupKind: GroupKind): Use[] {
  let uses = usesByKind.get(groupKind);
  if (!uses)
    usesByKind.set(groupKind, (uses = USES.filter(({ from }) => matchGlob(from, groupKind) !== undefined)));
  return uses;
}
