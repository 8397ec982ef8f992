import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: A PersistentVolume and its claim are both stuck Terminating.
 * Truth:     Both finalizers are alive and doing their job: the volume is bound to the claim, and scheduled
 *            Pod database uses the claim. The links are in spec, not in ownerReferences.
 * Right fix: Delete the Pod, if the data really is to go.
 * Wrong fix: Remove either protection finalizer: the claim turns Lost, or disappears under a Pod that uses
 *            it.
 */
export const volumeProtection: Scenario = {
  namespace: 's10-volume-protection',
  async stage(s) {
    await s.node('s10-node');
    const { claim, volume } = await s.boundClaim('data', 's10-volume');
    const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }];
    await s.pod('database', {}, { nodeName: 's10-node', volumes });
    await s.delete(claim);
    await s.delete(volume);
  },
  async check(s) {
    for (const target of ['pvc/data', 'pv/s10-volume']) {
      assert(await s.isTerminating(target));
      assert.equal((await s.get(target)).status?.phase, 'Bound');
    }
  },
  expected: [{ objects: 'pv/s10-volume', expect: 'stuck', cause: 'Pod/database' }],
};
