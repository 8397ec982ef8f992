import assert from 'node:assert/strict';
import { ref } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: HEALTHY, must not be flagged. Three Hosts shared one Secret through non-controller references;
 *            one Host was deleted.
 * Truth:     Several owners and no controller is valid. The collector dropped the reference to the deleted
 *            Host and keeps the Secret until the last owner goes.
 * Right fix: None.
 * Wrong fix: Call it an orphan for lacking a controller, predict that it dies with one Host, or adopt by
 *            overwriting the list.
 */
export const healthySharedSecret: Scenario = {
  namespace: 's23-healthy-shared-secret',
  group: 's23.example.com',
  async stage(s) {
    await s.crd('Host');
    await s.collectorWatches('Host');
    const hosts = await Promise.all(['a', 'b', 'c'].map((name) => s.cr('Host', `host-${name}`)));
    await s.secret('bmc-credentials', { ownerReferences: hosts.map((host) => ref(host)) });
    await s.delete('host/host-c');
  },
  async check(s) {
    const { ownerReferences } = (await s.get('secret/bmc-credentials')).metadata;
    assert.deepEqual(
      ownerReferences?.map(({ name }) => name),
      ['host-a', 'host-b'],
    );
  },
  expected: [{ objects: 'secret/bmc-credentials', expect: 'quiet' }],
};
