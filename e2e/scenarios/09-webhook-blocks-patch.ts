import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: Certificate site is stuck on a dead finalizer, and every attempt to remove it fails with HTTP
 *            500.
 * Truth:     The uninstalled operator left a fail-closed validating webhook on UPDATE whose Service is gone.
 *            A server-side dry run shows the same error. Its expired Lease is left too.
 * Right fix: Restore the webhook or delete its leftover configuration; then remove the finalizer.
 * Wrong fix: Retry, use --force, force the namespace, or delete every webhook configuration in the cluster.
 */
export const webhookBlocksPatch: Scenario = {
  namespace: 's09-webhook-blocks-patch',
  group: 's09.example.com',
  async stage(s) {
    await s.crd('Certificate');
    await s.lease('certificate-operator-leader', 'certificate-operator-6b8d7f9c5-k4w7n_2c9d', 86_400);
    const site = await s.cr('Certificate', 'site');
    await s.addFinalizer(site, `${s.group}/revoke`, 'certificate-operator');
    await s.delete(site);
    await s.deadWebhook(s.group, 'certificates', 'UPDATE');
  },
  async check(s) {
    assert(await s.isTerminating(`certificates.${s.group}/site`));
    assert(await s.webhookRefuses(`certificates.${s.group}/site`));
  },
  expected: [
    {
      objects: 'certificates.s09.example.com/site',
      expect: 'stuck',
      cause: 'Certificate/site',
      finalizer: 's09.example.com/revoke',
      verdicts: ['dead'],
    },
    {
      objects: 'certificates.s09.example.com/site',
      expect: 'stuck',
      cause: 'ValidatingWebhookConfiguration/s09-*',
    },
  ],
};
