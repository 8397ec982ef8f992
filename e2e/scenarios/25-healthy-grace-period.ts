import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: HEALTHY, must not be flagged as stuck. A Deployment deleted in the foreground waits for a Pod
 *            that is draining.
 * Truth:     The Pod has a one-day grace period on a Ready Node, so its deletionTimestamp is in the future.
 *            The timestamps of its owners are in the past, but they are only waiting for it.
 * Right fix: Wait.
 * Wrong fix: Force-delete the Pod, or call the Deployment stuck because of its age.
 */
export const healthyGracePeriod: Scenario = {
  namespace: 's25-healthy-grace-period',
  async stage(s) {
    await s.node('s25-node');
    const podSpec = { nodeName: 's25-node', terminationGracePeriodSeconds: 86_400 };
    const drainer = await s.workload('Deployment', 'drainer', 1, { podSpec });
    await s.collectorSees((await s.podsOf('drainer'))[0]!);
    await s.delete(drainer, 'Foreground');
  },
  async check(s) {
    assert(await s.isTerminating('deployment/drainer'));
    const [pod] = await s.list('pods');
    assert(Date.parse(pod!.metadata.deletionTimestamp!) > Date.now());
  },
  expected: [{ objects: 'deployment/drainer', expect: 'deleting' }],
};
