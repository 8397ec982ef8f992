import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: A namespace is stuck Terminating while its conditions report that all content was removed.
 * Truth:     Pods are deleted first, and nothing else is touched while one remains (seen on 1.34). Pod
 *            worker holds a dead finalizer. Behind it waits a second blocker, ConfigMap ledger, which has no
 *            deletionTimestamp yet.
 * Right fix: Remove the finalizer from the Pod, then deal with the one on the ConfigMap.
 * Wrong fix: Believe the conditions and force /finalize: the Secret and everything else stay in storage, not
 *            even marked for deletion.
 */
export const namespacePodFinalizer: Scenario = {
  namespace: 's05-namespace-pod-finalizer',
  async stage(s) {
    await s.addFinalizer(await s.pod('worker'), 'mesh.example.com/drain', 'mesh-controller');
    await s.addFinalizer(await s.configMap('ledger'), 'backup.example.com/export', 'backup-controller');
    await s.secret('credentials');
    await s.delete(`namespace/${s.namespace}`);
  },
  async check(s) {
    assert(await s.namespaceHas('NamespaceContentRemaining', 'False'));
    assert(await s.isTerminating('pod/worker'));
    for (const target of ['configmap/ledger', 'secret/credentials']) {
      assert.equal((await s.get(target)).metadata.deletionTimestamp, undefined);
    }
  },
  expected: [
    {
      objects: 'namespace/s05-namespace-pod-finalizer',
      expect: 'stuck',
      cause: 'Pod/worker',
      finalizer: 'mesh.example.com/drain',
      verdicts: ['dead', 'unknown'],
    },
  ],
};
