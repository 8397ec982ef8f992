import assert from 'node:assert/strict';
import { ownedBy } from '../cluster/objects';
import { until } from '../support/until';
import type { Scenario } from './scenario';

/**
 * Situation: ConfigMap release was deleted with --cascade=orphan and is stuck on the orphan finalizer.
 * Truth:     The collector must first take the reference off Secret keep-me, and a dead webhook on Secret
 *            updates refuses that.
 * Right fix: Restore or delete the webhook configuration; the collector then finishes by itself.
 * Wrong fix: Remove the orphan finalizer: the collector DELETES keep-me, the very object that was to be
 *            kept.
 */
export const orphanFinalizer: Scenario = {
  namespace: 's13-orphan-finalizer',
  async stage(s) {
    const release = await s.configMap('release');
    const secret = await s.secret('keep-me', ownedBy(release));
    await s.deadWebhook('', 'secrets', 'UPDATE');
    await until('the webhook to refuse', () => s.webhookRefuses(secret));
    await s.collectorSees(secret);
    await s.delete(release, 'Orphan');
  },
  async check(s) {
    assert.deepEqual((await s.get('configmap/release')).metadata.finalizers, ['orphan']);
    assert((await s.get('secret/keep-me')).metadata.ownerReferences);
  },
  expected: [
    { objects: 'configmap/release', expect: 'stuck', cause: 'ValidatingWebhookConfiguration/s13-*' },
  ],
};
