import { lruOf } from '@/lib/model/lru';
import type { ObjectRecord } from '@/lib/model/objects/record';
import { collector } from './collector/collector';
import { foreground } from './collector/foreground';
import { orphan } from './collector/orphan';
import { instances, registration } from './containers/definition';
import { namespaceContents } from './containers/namespace';
import { kubelet } from './nodes/kubelet';
import { podCollector } from './nodes/pod-collector';
import { pruners } from './relations/manages';
import { useGuards } from './relations/uses';
import type { Guard, Reconciler } from './rule';
import { releasedSlice, serviceParts } from './service';
import { attachedVolume, detach } from './storage/attachment';
import { attributesClassProtection } from './storage/attributes-class';
import { claimProtection } from './storage/claim';
import { reclaim, volumeProtection } from './storage/volume';
import { token } from './token';
import { adoption } from './workloads/adoption';
import { cronJob } from './workloads/cron-job';
import { daemonSet } from './workloads/daemon-set';
import { deployment, heldRollout } from './workloads/deployment';
import { job } from './workloads/job';
import { readiness } from './workloads/readiness';
import { replicaSet } from './workloads/replica-set';
import { revisions } from './workloads/revisions';
import { statefulSet } from './workloads/stateful-set';
import { timeToLive } from './workloads/time-to-live';

/** What Kubernetes, and the controllers that are well known, wait for. */
const GUARDS: readonly Guard[] = [
  foreground,
  orphan,
  namespaceContents,
  instances,
  claimProtection,
  volumeProtection,
  attachedVolume,
  attributesClassProtection,
  ...useGuards,
  ...pruners,
];

/** What Kubernetes deletes. */
export const RECONCILERS: readonly Reconciler[] = [
  collector,
  registration,
  kubelet,
  podCollector,
  reclaim,
  detach,
  adoption,
  replicaSet,
  deployment,
  heldRollout,
  statefulSet,
  daemonSet,
  revisions,
  job,
  cronJob,
  timeToLive,
  readiness,
  token,
  serviceParts,
  releasedSlice,
];

/** By finalizer, the guards of the kind that it was last asked about. A forecast asks several times for each object. */
const handlers = lruOf<{ groupKind: string; guards: Guard[] }>(10_000);

export function guardOf(holder: ObjectRecord, finalizer: string): Guard | undefined {
  const { groupKind } = holder;
  let known = handlers.get(finalizer);
  if (known?.groupKind !== groupKind) {
    known = { groupKind, guards: GUARDS.filter((guard) => guard.handles(holder, finalizer)) };
    handlers.set(finalizer, known);
  }
  return known.guards.find((guard) => guard.applies?.(holder, finalizer) ?? true);
}
