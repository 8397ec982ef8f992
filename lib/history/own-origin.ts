import type { Origin } from '@/lib/model/history/deletion';
import { factsOf } from '@/lib/model/objects/facts';
import {
  ATTACHMENT,
  CONTROLLER_REVISION,
  ENDPOINT_SLICE,
  LEASE,
  POD,
  REPLICA_SET,
} from '@/lib/model/objects/kinds';
import { controllerUidOf, type ObjectRecord } from '@/lib/model/objects/record';
import { releaseRecordedBy } from '@/lib/model/relations/helm';
import type { Departure } from './departures';
import { expiryOf, type Prompts } from './prompts';

/** Kinds that a controller keeps a changing number of. */
const REPLACED = [CONTROLLER_REVISION, ENDPOINT_SLICE, 'CertificateRequest.cert-manager.io'];
/** Kinds that come and go as a cluster works. */
const PASSING = [
  LEASE,
  ATTACHMENT,
  'CertificateSigningRequest.certificates.k8s.io',
  'CSIStorageCapacity.storage.k8s.io',
  'ResourceSlice.resource.k8s.io',
];

function isPassing(record: ObjectRecord): boolean {
  const isOldRevision = record.labels.status === 'superseded' && releaseRecordedBy(record) !== undefined;
  return isOldRevision || PASSING.includes(record.groupKind);
}

/** Why an object went when no other deletion brought that about, and whether that is routine churn. */
export function ownOriginOf({ record, began }: Departure, prompts: Prompts): Omit<Origin, 'cascade'> {
  const { groupKind, uid } = record;
  const controller = controllerUidOf(record);
  const workload = factsOf(record, 'workload');
  if (workload?.outcome) {
    if (controller === undefined && workload.ttlSecondsAfterFinished === undefined)
      return { reason: 'direct', isRoutine: true };
    const isPrompted = prompts.take(expiryOf(uid), began) || prompts.take(controller, began);
    return { reason: 'finished', isUnsettled: !isPrompted, isRoutine: true };
  }
  if (controller === undefined) return { reason: 'direct', isRoutine: isPassing(record) };
  if (groupKind === POD && prompts.take(controller, began)) return { reason: 'replaced', isRoutine: true };
  if (REPLACED.includes(groupKind) || (groupKind === REPLICA_SET && workload?.replicas === 0))
    return { reason: 'replaced', isUnsettled: true, isRoutine: true };
  return { reason: 'direct', isUnsettled: true, isRoutine: groupKind === POD || isPassing(record) };
}
