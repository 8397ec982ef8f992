import assert from 'node:assert/strict';
import { NO_SUCH_UID, ownedBy } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: Five ConfigMaps have references that the collector cannot resolve. No Event says so.
 * Truth:     unknown-kind names a kind that is not installed. unserved-version and wrong-case name the live
 *            Deployment web wrongly and will outlive it. owner-gone names a deleted Deployment by an
 *            unserved version. shielded has a plainly dangling reference that is never acted on, because its
 *            other reference does not resolve.
 * Right fix: Owner alive: correct the reference. Owner gone: replace or drop the reference to keep the
 *            object, or delete the object.
 * Wrong fix: Install the missing CRD, or correct the apiVersion on owner-gone: the collector then deletes
 *            those objects.
 */
export const unresolvableOwners: Scenario = {
  namespace: 's17-unresolvable-owners',
  group: 's17.example.com',
  async stage(s) {
    const web = await s.workload('Deployment', 'web', 0);
    const retired = await s.workload('Deployment', 'retired', 0);
    const unknown = {
      apiVersion: `${s.group}/v1`,
      kind: 'Uninstalled',
      name: 'main',
      uid: '17000000-0000-4000-8000-000000000001',
    };
    const dangling = { apiVersion: 'v1', kind: 'Secret', name: 'absent', uid: NO_SUCH_UID };
    await s.configMap('unknown-kind', { ownerReferences: [unknown] });
    await s.configMap('shielded', { ownerReferences: [unknown, dangling] });
    await s.configMap('unserved-version', ownedBy(web, { apiVersion: 'extensions/v1beta1' }));
    await s.configMap('wrong-case', ownedBy(web, { kind: 'DEPLOYMENT' }));
    await s.configMap('owner-gone', ownedBy(retired, { apiVersion: 'apps/v1beta2' }));
    await s.delete(retired);
  },
  async check(s) {
    const configMaps = await s.list('configmaps');
    assert.equal(configMaps.flatMap(({ metadata }) => metadata.ownerReferences ?? []).length, 6);
  },
  expected: [
    { objects: 'configmap/unknown-kind', expect: 'invalid-owner' },
    { objects: 'configmap/shielded', expect: 'invalid-owner' },
    { objects: 'configmap/unserved-version', expect: 'invalid-owner' },
    { objects: 'configmap/wrong-case', expect: 'invalid-owner' },
    { objects: 'configmap/owner-gone', expect: 'invalid-owner' },
  ],
};
