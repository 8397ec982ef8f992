import assert from 'node:assert/strict';
import { BLOCKING, ownedBy } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: Deployment legacy is stuck on foregroundDeletion. Its one dependent is not terminating and has
 *            no finalizer.
 * Truth:     ConfigMap legacy-config blocks it by UID, but names it as extensions/v1beta1. The collector
 *            cannot resolve that version, so it never deletes the dependent that it is waiting for.
 * Right fix: Delete the ConfigMap, or drop its reference if it should survive.
 * Wrong fix: Remove foregroundDeletion from the Deployment: the ConfigMap leaks for ever.
 */
export const uncollectableDependent: Scenario = {
  namespace: 's16-uncollectable-dependent',
  async stage(s) {
    const legacy = await s.workload('Deployment', 'legacy', 0);
    const config = await s.configMap(
      'legacy-config',
      ownedBy(legacy, { ...BLOCKING, apiVersion: 'extensions/v1beta1' }),
    );
    await s.collectorSees(config);
    await s.delete(legacy, 'Foreground');
  },
  async check(s) {
    assert(await s.isTerminating('deployment/legacy'));
    assert.equal((await s.get('configmap/legacy-config')).metadata.deletionTimestamp, undefined);
  },
  expected: [{ objects: 'deployment/legacy', expect: 'stuck', cause: 'ConfigMap/legacy-config' }],
};
