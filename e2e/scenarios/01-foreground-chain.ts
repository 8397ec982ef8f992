import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: Deployment web was deleted in the foreground and never goes away.
 * Truth:     Deployment waits for its ReplicaSet, which waits for one Pod, which holds
 *            mesh.example.com/drain. The mesh was uninstalled.
 * Right fix: Remove that one finalizer from that one Pod. All three objects then go by themselves.
 * Wrong fix: Clear the finalizers of the Deployment: it vanishes, while the ReplicaSet and Pod stay stuck
 *            out of sight.
 */
export const foregroundChain: Scenario = {
  namespace: 's01-foreground-chain',
  async stage(s) {
    await s.workload('Deployment', 'web', 2);
    const pod = (await s.podsOf('web'))[0]!;
    await s.addFinalizer(pod, 'mesh.example.com/drain', 'mesh-controller');
    await s.collectorSees(pod);
    await s.delete('deployment/web', 'Foreground');
  },
  async check(s) {
    const left = (await s.select('deployments,replicasets,pods')).map(({ metadata }) => metadata);
    assert(left.every(({ deletionTimestamp }) => deletionTimestamp));
    assert.deepEqual(
      left.flatMap(({ finalizers }) => finalizers),
      ['foregroundDeletion', 'foregroundDeletion', 'mesh.example.com/drain'],
    );
  },
  expected: [
    {
      objects: 'deployment/web',
      expect: 'stuck',
      cause: 'Pod/web-*',
      finalizer: 'mesh.example.com/drain',
      verdicts: ['dead', 'unknown'],
    },
  ],
};
