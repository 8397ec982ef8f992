import assert from 'node:assert/strict';
import { CONTROLLER, type Manifest, ownedBy } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: Pod report-0 is stuck on batch.kubernetes.io/job-tracking.
 * Truth:     The finalizer has a built-in name, but the Job is delegated through spec.managedBy to a
 *            controller that is gone, so the built-in Job controller leaves it alone.
 * Right fix: Bring that controller back, or remove the finalizer from this Pod. Deleting the Job is not
 *            enough: the built-in controller then releases the Pod only when the Pod next changes.
 * Wrong fix: Strip job-tracking from all Pods: running Jobs lose count of their finished Pods.
 */
export const jobTracking: Scenario = {
  namespace: 's12-job-tracking',
  async stage(s) {
    const job = await s.job('report', { managedBy: 'queue.example.com/dispatcher' });
    const { labels } = (job.spec!.template as Manifest).metadata;
    const finalizers = ['batch.kubernetes.io/job-tracking'];
    await s.delete(await s.pod('report-0', { labels, finalizers, ...ownedBy(job, CONTROLLER) }));
  },
  async check(s) {
    assert(await s.isTerminating('pod/report-0'));
  },
  expected: [
    {
      objects: 'pod/report-0',
      expect: 'stuck',
      cause: 'Pod/report-0',
      finalizer: 'batch.kubernetes.io/job-tracking',
      verdicts: ['dead', 'unknown'],
    },
  ],
};
