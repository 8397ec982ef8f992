import assert from 'node:assert/strict';
import { ownedBy } from '../cluster/objects';
import type { Scenario } from './scenario';

export const PLANTED_SECRET = 'must-never-be-shown';

/**
 * Situation: HEALTHY, must not be flagged. Ordinary workloads, a bare Pod, a hand-made ReplicaSet, an
 *            applied Secret, built-in finalizers on live objects, and a ConfigMap owned by a Node.
 * Truth:     Having no owner is normal, and so is a finalizer on a live object. A namespaced object may have
 *            a cluster-scoped owner. Beware: the metadata of the Secret holds its value, in the
 *            last-applied-configuration annotation.
 * Right fix: None.
 * Wrong fix: Remove pvc-protection from the live claim: its controller puts it straight back.
 */
export const healthyEveryday: Scenario = {
  namespace: 's24-healthy-everyday',
  async stage(s) {
    await s.workload('Deployment', 'web', 2);
    await s.workload('StatefulSet', 'db', 1);
    await s.workload('ReplicaSet', 'handmade', 1);
    await s.pod('debug');
    await s.configMap('node-settings', ownedBy(await s.node('s24-node')));
    await s.job('report');
    await s.appliedSecret('applied', PLANTED_SECRET);
    await s.removeFinalizer(await s.claim('data'), 'kubernetes.io/pvc-protection');
  },
  async check(s) {
    const pods = await s.list('pods');
    assert.equal(pods.length, 6);
    assert(pods.every(({ metadata }) => !metadata.deletionTimestamp));
    assert((await s.get('pvc/data')).metadata.finalizers);
    assert((await s.get('configmap/node-settings')).metadata.ownerReferences);
  },
  expected: [
    { objects: 'pods,replicasets,deployments,statefulsets,jobs,secrets,configmaps,pvc', expect: 'quiet' },
  ],
};
