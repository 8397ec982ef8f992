import assert from 'node:assert/strict';
import { ANY_SCHEMA } from '../cluster/stage';
import { until } from '../support/until';
import type { Scenario } from './scenario';

/**
 * Situation: A namespace is stuck Terminating, and its Gadgets cannot be listed or patched. The CRD and
 *            discovery look healthy.
 * Truth:     Gadget old is stored as v1, the CRD now stores and prefers v2, and the conversion webhook is
 *            gone.
 * Right fix: Restore the webhook. If the versions share a schema, set conversion.strategy to None. Then
 *            remove the dead finalizer.
 * Wrong fix: Force /finalize, remove the finalizer of the CRD, or treat the failed list as "no objects".
 */
export const deadConversion: Scenario = {
  namespace: 's28-dead-conversion',
  group: 's28.example.com',
  exclusive: true,
  async stage(s) {
    const crd = await s.crd('Gadget');
    await s.cr('Gadget', 'old', { finalizers: [`${s.group}/cleanup`] });
    const versions = ['v1', 'v2'].map((name) => ({
      name,
      storage: name === 'v2',
      served: true,
      schema: ANY_SCHEMA,
    }));
    const clientConfig = { service: { namespace: s.namespace, name: 'uninstalled-webhook' } };
    const conversion = { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'], clientConfig } };
    await s.patch(crd, { spec: { versions, conversion } });
    const path = `/apis/${s.group}/v2/namespaces/${s.namespace}/gadgets/old`;
    await until('conversion to fail', () =>
      s.api.request('GET', path).then(
        () => false,
        (error: Error) => error.message.includes('conversion webhook'),
      ),
    );
    await s.delete(`namespace/${s.namespace}`);
  },
  async check(s) {
    assert(await s.namespaceHas('NamespaceDeletionContentFailure'));
  },
  expected: [
    {
      objects: 'namespace/s28-dead-conversion',
      expect: 'stuck',
      cause: 'CustomResourceDefinition/gadgets.s28.example.com',
    },
  ],
};
