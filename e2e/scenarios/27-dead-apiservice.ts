import assert from 'node:assert/strict';
import { hasCondition } from '../cluster/objects';
import { until } from '../support/until';
import type { Scenario } from './scenario';

/**
 * Situation: An empty namespace is stuck Terminating, as is every namespace deleted from now on.
 * Truth:     An APIService points at a Service that is gone, so discovery is incomplete and no namespace can
 *            be proved empty. Garbage collection of other kinds goes on.
 * Right fix: Restore the backend, or delete the APIService if it was uninstalled. The namespaces then finish
 *            by themselves.
 * Wrong fix: Force /finalize on each namespace, again and again, leaving the cause in place.
 */
export const deadApiservice: Scenario = {
  namespace: 's27-dead-apiservice',
  group: 's27.example.com',
  exclusive: true,
  async stage(s) {
    const spec = {
      group: s.group,
      version: 'v1beta1',
      groupPriorityMinimum: 100,
      versionPriority: 100,
      insecureSkipTLSVerify: true,
      service: { namespace: s.namespace, name: 'uninstalled-metrics' },
    };
    const service = await s.make(
      'apiregistration.k8s.io/v1',
      'APIService',
      `v1beta1.${s.group}`,
      {},
      { spec },
    );
    await until('the APIService to fail', async () =>
      hasCondition(await s.get(service), 'Available', 'False'),
    );
    await s.delete(`namespace/${s.namespace}`);
  },
  async check(s) {
    assert(await s.namespaceHas('NamespaceDeletionDiscoveryFailure'));
  },
  expected: [
    {
      objects: 'namespace/s27-dead-apiservice',
      expect: 'stuck',
      cause: 'APIService/v1beta1.s27.example.com',
    },
  ],
};
