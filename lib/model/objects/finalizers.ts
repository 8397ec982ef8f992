import type { Propagation } from '@/lib/model/actions/action';

// The finalizers that Kubernetes' own controllers handle, and whose waits are modelled here.
export const FOREGROUND = 'foregroundDeletion';
export const ORPHAN = 'orphan';
export const NAMESPACE_CONTENTS = 'kubernetes';
export const CRD_CLEANUP = 'customresourcecleanup.apiextensions.k8s.io';
export const CLAIM_PROTECTION = 'kubernetes.io/pvc-protection';
export const JOB_TRACKING = 'batch.kubernetes.io/job-tracking';

export const POLICY_FINALIZERS: Record<Propagation, readonly string[]> = {
  Background: [],
  Foreground: [FOREGROUND],
  Orphan: [ORPHAN],
};

/** A delete's propagation policy sets these, and replaces whichever is there. */
export function isPolicyFinalizer(name: string): boolean {
  return name === FOREGROUND || name === ORPHAN;
}
