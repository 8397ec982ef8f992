import assert from 'node:assert/strict';
import { reconciling } from '../cluster/stage';
import type { Scenario } from './scenario';

// The keys of the two targets in workspace root:org:ws.
const EAST = 'bqxBBZ8ctzxfjIBIYWicv8uP93YLzDe9UAQN5z';
const WEST = '2gzO8uuQmIoZ2FE95zoOPKtrtGGXzzjAvtl6q5';

/**
 * Situation: A ConfigMap is stuck on two of kcp's syncer-<key> finalizers, written under one manager name.
 * Truth:     There is one syncer per SyncTarget. us-east1 was deleted, so its finalizer is dead; us-west1
 *            exists and its syncer is up. ConfigMap not-yet-deleted carries the dead one too and will hang
 *            in turn.
 * Right fix: Remove only the finalizer of us-east1, from both ConfigMaps.
 * Wrong fix: Judge by finalizer domain or manager name: that calls both alive, or both dead.
 */
export const syncTargetGone: Scenario = {
  namespace: 's14-sync-target-gone',
  group: 'workload.kcp.dev',
  async stage(s) {
    await s.crd('SyncTarget', 'Cluster');
    await s.operator('syncer-west', 'synctargets', 'ready');
    await s.grant('Role', 'syncer-west', { kind: 'ServiceAccount', name: 'syncer-west' }, [
      reconciling('', 'configmaps'),
    ]);
    const east = await s.cr('SyncTarget', 'us-east1', { labels: { [`internal.${s.group}/key`]: EAST } });
    await s.cr('SyncTarget', 'us-west1', { labels: { [`internal.${s.group}/key`]: WEST } });
    const finalizers = [EAST, WEST].map((key) => `${s.group}/syncer-${key}`);
    for (const name of ['synced', 'not-yet-deleted']) await s.configMap(name, { finalizers }, 'syncer');
    await s.delete(east);
    await s.delete('configmap/synced');
  },
  async check(s) {
    assert(await s.isGone(`synctargets.${s.group}/us-east1`));
    assert(await s.isTerminating('configmap/synced'));
    assert.equal((await s.get('configmap/synced')).metadata.finalizers?.length, 2);
  },
  expected: [
    {
      objects: 'configmap/synced',
      expect: 'stuck',
      cause: 'ConfigMap/synced',
      finalizer: 'workload.kcp.dev/syncer-bqx*',
      verdicts: ['dead'],
    },
    {
      objects: 'configmap/synced',
      expect: 'stuck',
      cause: 'ConfigMap/synced',
      finalizer: 'workload.kcp.dev/syncer-2gz*',
      verdicts: ['alive', 'unknown'],
    },
    { objects: 'configmap/not-yet-deleted', expect: 'dead-finalizer' },
  ],
};
