import assert from 'node:assert/strict';
import { reconciling } from '../cluster/stage';
import type { Scenario } from './scenario';

/**
 * Situation: Namespace s30-tenant is stuck on Stream clicks. Its operator runs in another namespace and is healthy.
 * Truth:     The operator's only right to Streams was a RoleBinding inside s30-tenant, which went with the namespace.
 * Right fix: Grant the right cluster-wide for a while, since the namespace accepts no new RoleBinding.
 * Wrong fix: Wait, because the operator is up.
 */
export const operatorLostItsRights: Scenario = {
  namespace: 's30-tenant',
  group: 's30.example.com',
  async stage(s) {
    await s.crd('Stream');
    await (await s.cluster.namespace('s30-system')).running('stream-operator', [], 'stream-operator-leader');
    const account = { kind: 'ServiceAccount', name: 'stream-operator', namespace: 's30-system' } as const;
    await s.grant('Role', 'stream-operator', account, [reconciling(s.group, 'streams')]);
    await s.addFinalizer(await s.cr('Stream', 'clicks'), `${s.group}/checkpoint`, 'stream-operator');
    await s.delete(`namespace/${s.namespace}`);
  },
  async check(s) {
    assert(await s.isTerminating(`streams.${s.group}/clicks`));
    assert.deepEqual(await s.list('rolebindings'), []);
  },
  expected: [
    {
      objects: 'namespace/s30-tenant',
      expect: 'stuck',
      cause: 'Stream/clicks',
      finalizer: 's30.example.com/checkpoint',
      verdicts: ['down'],
      says: /no right to update it.*ClusterRoleBinding/,
    },
  ],
};
