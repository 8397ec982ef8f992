import assert from 'node:assert/strict';
import { BLOCKING, ownedBy, ref } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: ConfigMaps left and right own each other, and self owns itself. All carry only
 *            foregroundDeletion, for ever.
 * Truth:     Each waits for a blocking dependent that is waiting for it. No controller is dead.
 * Right fix: Break one edge per cycle: set blockOwnerDeletion to false on one reference, or drop that
 *            reference.
 * Wrong fix: Restart the controller manager, delete again with --force, or clear finalizers all over the
 *            namespace.
 */
export const foregroundCycle: Scenario = {
  namespace: 's03-foreground-cycle',
  async stage(s) {
    // The temporary finalizer makes both members enter deletion before the collector can untangle them.
    const hold = 'example.com/hold';
    const left = await s.configMap('left', { finalizers: [hold] });
    const right = await s.configMap('right', { finalizers: [hold], ...ownedBy(left, BLOCKING) });
    await s.setOwners(left, [ref(right, BLOCKING)]);
    const self = await s.configMap('self');
    await s.setOwners(self, [ref(self, BLOCKING)]);
    for (const member of [left, right]) await s.delete(member);
    for (const member of [left, right, self]) await s.delete(member, 'Foreground');
    for (const member of [left, right]) await s.removeFinalizer(member, hold);
  },
  async check(s) {
    for (const name of ['left', 'right', 'self']) {
      assert.deepEqual((await s.get(`configmap/${name}`)).metadata.finalizers, ['foregroundDeletion']);
    }
  },
  expected: [
    { objects: 'configmap/left', expect: 'stuck', cause: 'ConfigMap/[lr]*' },
    { objects: 'configmap/self', expect: 'stuck', cause: 'ConfigMap/self' },
  ],
};
