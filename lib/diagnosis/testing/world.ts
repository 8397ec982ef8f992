import type { DiagnosisConfig } from '@/lib/model/diagnosis/config';
import { Diagnosis } from '@/lib/diagnosis/diagnosis';
import { Overlay } from '@/lib/graph/overlay';
import { GraphStore } from '@/lib/graph/store';
import { project } from '@/lib/kube/project/project';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { groupKindOf } from '@/lib/model/objects/ref';
import { answersIn } from './answers';

export const EPOCH = Date.parse('2026-01-01T00:00:00Z');
export const STUCK_AFTER = 60_000;

const RBAC = 'rbac.authorization.k8s.io/v1';
const NAMESPACED = {
  v1: 'ConfigMap Secret Pod ServiceAccount Service PersistentVolumeClaim ReplicationController',
  'apps/v1': 'Deployment ReplicaSet StatefulSet DaemonSet ControllerRevision',
  'batch/v1': 'Job CronJob',
  'coordination.k8s.io/v1': 'Lease',
  [RBAC]: 'Role RoleBinding',
  'cluster.x-k8s.io/v1': 'Machine MachineSet',
  'gateway.networking.k8s.io/v1': 'Gateway',
  'discovery.k8s.io/v1': 'EndpointSlice',
  'argoproj.io/v1alpha1': 'Application',
  'kustomize.toolkit.fluxcd.io/v1': 'Kustomization',
  'operators.coreos.com/v1alpha1': 'ClusterServiceVersion',
  'keda.sh/v1alpha1': 'ScaledJob',
  'example.com/v1': 'Widget',
  'other.test/v1': 'Gadget',
};
const CLUSTER_SCOPED = {
  v1: 'Namespace Node PersistentVolume',
  'apiregistration.k8s.io/v1': 'APIService',
  [RBAC]: 'ClusterRole ClusterRoleBinding',
  'admissionregistration.k8s.io/v1': 'ValidatingWebhookConfiguration',
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition',
  'gateway.networking.k8s.io/v1': 'GatewayClass',
  'workload.kcp.io/v1': 'SyncTarget',
  'storage.k8s.io/v1': 'CSIDriver VolumeAttachment VolumeAttributesClass',
  'project.openshift.io/v1': 'Project',
};

const KINDS = [NAMESPACED, CLUSTER_SCOPED].flatMap((table) =>
  Object.entries(table).flatMap(([apiVersion, kinds]) =>
    kinds.split(' ').map((kind) => ({
      groupKind: groupKindOf({ apiVersion, kind }),
      kind,
      apiVersion,
      apiVersions: [apiVersion],
      plural: `${kind.toLowerCase()}s`,
      shortNames: [],
      namespaced: table === NAMESPACED,
      watched: true,
    })),
  ),
);

export function iso(moment: number) {
  return new Date(moment).toISOString();
}

/** The metadata of an object whose deletion began at `EPOCH`. */
export function heldBy(...finalizers: string[]) {
  return { deletionTimestamp: iso(EPOCH), finalizers };
}

function infoOf(kind: string) {
  const info = KINDS.find((other) => other.kind === kind);
  if (!info) throw new Error(`Add ${kind} to NAMESPACED or CLUSTER_SCOPED in world.ts.`);
  return info;
}

let version = 0;

/** The record of an object in the namespace `shop`, whose UID is `Kind/name` unless `metadata` gives one. */
export function recordOf(kind: string, name: string, metadata: object = {}, fields: object = {}) {
  const info = infoOf(kind);
  const identity = { name, uid: `${kind}/${name}`, namespace: info.namespaced ? 'shop' : undefined };
  const made = { resourceVersion: String(++version), creationTimestamp: iso(EPOCH - 86_400_000) };
  return project({ metadata: { ...identity, ...made, ...metadata }, ...fields }, info);
}

export function referenceTo(kind: string, name: string, changes: object = {}) {
  const { apiVersion } = infoOf(kind);
  return { apiVersion, kind, name, uid: `${kind}/${name}`, blockOwnerDeletion: true, ...changes };
}

/** A graph in which every kind is live, with a clock that the test turns. */
export function world(config?: DiagnosisConfig, keepsLastSeen = false) {
  const clock = { now: EPOCH };
  const store = new GraphStore(() => clock.now);
  store.setDiscovery({ kinds: KINDS, broken: [], complete: true, version: '1.34' });
  store.upsert(recordOf('Namespace', 'shop', {}, { spec: { finalizers: ['kubernetes'] } }));
  for (const { groupKind } of KINDS) store.setCoverage({ groupKind, state: 'live' });
  const rehearsed = new Overlay(store.records);
  const diagnose = () => new Diagnosis(store, rehearsed, { stuckAfter: STUCK_AFTER, config, keepsLastSeen });
  return { clock, store, rehearsed, diagnose, diagnosis: diagnose() };
}

/** A world in which these records arrived in turn and every waiting period is over, with its answers. */
export function settled(...records: ObjectRecord[]) {
  const state = world();
  for (const record of records) state.store.upsert(record);
  state.clock.now += STUCK_AFTER;
  return { ...state, ...answersIn(state.diagnosis, ({ uid }: ObjectRecord) => uid) };
}
