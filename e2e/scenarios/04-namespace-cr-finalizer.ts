import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: A namespace that held both an operator and its Database is stuck Terminating.
 * Truth:     Deleting the namespace deleted the operator, so nothing removes the finalizer on Database
 *            orders. What is left of the operator is a ClusterRoleBinding to a ServiceAccount that no longer
 *            exists.
 * Right fix: Run the operator from another namespace; or clean up the real database by hand and remove the
 *            finalizer from orders.
 * Wrong fix: Empty spec.finalizers through /finalize (scenario 07 shows the result).
 */
export const namespaceCrFinalizer: Scenario = {
  namespace: 's04-namespace-cr-finalizer',
  group: 's04.example.com',
  async stage(s) {
    await s.crd('Database');
    await s.operator('database-operator', 'databases', 'ready');
    await s.addFinalizer(await s.cr('Database', 'orders'), `${s.group}/drop-database`, 'database-operator');
    await s.delete(`namespace/${s.namespace}`);
  },
  async check(s) {
    assert(await s.namespaceHas('NamespaceFinalizersRemaining'));
    assert(await s.isTerminating(`databases.${s.group}/orders`));
    assert(await s.isGone('deployment/database-operator'));
  },
  expected: [
    {
      objects: 'namespace/s04-namespace-cr-finalizer',
      expect: 'stuck',
      cause: 'Database/orders',
      finalizer: 's04.example.com/drop-database',
      verdicts: ['dead'],
    },
  ],
};
