import assert from 'node:assert/strict';
import { until } from '../support/until';
import type { Scenario } from './scenario';

/**
 * Situation: Somebody forced a stuck namespace through /finalize. The namespace is gone and looks dealt
 *            with.
 * Truth:     Its Pod, Secret and ConfigMap are still stored and still listed across namespaces. They
 *            reappear for whoever next creates a namespace of that name. Patches to them fail with
 *            "namespace not found".
 * Right fix: Recreate the namespace, remove the finalizer from the Pod, and delete the namespace normally.
 * Wrong fix: Leave them, or read the 404 from a patch as "already gone".
 */
export const namespaceForced: Scenario = {
  namespace: 's07-namespace-forced',
  async stage(s) {
    await s.pod('worker', { finalizers: ['mesh.example.com/drain'] });
    await s.secret('credentials');
    await s.configMap('settings');
    await s.delete(`namespace/${s.namespace}`);
    await until('the namespace to wait for its Pod', () =>
      s.namespaceHas('NamespaceContentRemaining', 'False'),
    );
    await s.forceFinalize();
  },
  async check(s) {
    assert(await s.isGone(`namespace/${s.namespace}`));
    assert.equal((await s.select('pods,secrets')).length, 2);
  },
  expected: [{ objects: 'secret/credentials', expect: 'stranded' }],
};
