import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: Pod db-0 is Terminating past its grace period and has no finalizer. Its StatefulSet cannot
 *            replace it.
 * Truth:     Only the kubelet of Node s11-node can confirm the deletion, and that Node is unreachable
 *            (Ready=Unknown).
 * Right fix: Recover the Node. Or, once the machine is known to be off, taint it
 *            node.kubernetes.io/out-of-service or delete it.
 * Wrong fix: Patch finalizers (there are none), or force-delete while the machine may still be running db-0.
 */
export const podOnDeadNode: Scenario = {
  namespace: 's11-pod-on-dead-node',
  async stage(s) {
    await s.node('s11-node', 'Unknown');
    await s.workload('StatefulSet', 'db', 1, {
      podSpec: { nodeName: 's11-node', terminationGracePeriodSeconds: 1 },
    });
    await s.delete('pod/db-0');
  },
  async check(s) {
    const { finalizers, deletionTimestamp } = (await s.get('pod/db-0')).metadata;
    assert.equal(finalizers, undefined);
    assert(Date.parse(deletionTimestamp!) < Date.now());
  },
  expected: [{ objects: 'pod/db-0', expect: 'stuck', cause: 'Node/s11-node' }],
};
