import assert from 'node:assert/strict';
import { BLOCKING, ownedBy } from '../cluster/objects';
import { RBAC } from '../cluster/stage';
import type { Scenario } from './scenario';

/**
 * Situation: Three ClusterRoles name namespaced ConfigMaps as owners: one alive, one deleted, one deleted in
 *            the foreground.
 * Truth:     A cluster-scoped object cannot have a namespaced owner. It is never collected, yet its blocking
 *            reference holds ConfigMap blocked for ever. The only sign is a Warning Event in the default
 *            namespace.
 * Right fix: Delete the ClusterRole, or replace the reference with one to a cluster-scoped owner.
 * Wrong fix: Adopt it with another namespaced owner, or remove foregroundDeletion and leak the ClusterRole.
 */
export const clusterChild: Scenario = {
  namespace: 's18-cluster-child',
  async stage(s) {
    for (const name of ['alive', 'deleted', 'blocked']) {
      const metadata = ownedBy(await s.configMap(name), BLOCKING);
      await s.collectorSees(await s.make(`${RBAC}/v1`, 'ClusterRole', `s18-child-of-${name}`, metadata));
    }
    await s.delete('configmap/deleted');
    await s.delete('configmap/blocked', 'Foreground');
  },
  async check(s) {
    assert(await s.isTerminating('configmap/blocked'));
    assert.equal((await s.get('clusterrole/s18-child-of-deleted')).metadata.deletionTimestamp, undefined);
  },
  expected: [
    { objects: 'clusterrole/s18-child-of-alive', expect: 'invalid-owner' },
    { objects: 'clusterrole/s18-child-of-deleted', expect: 'invalid-owner' },
    { objects: 'configmap/blocked', expect: 'stuck', cause: 'ClusterRole/s18-child-of-blocked' },
  ],
};
