import assert from 'node:assert/strict';
import { BLOCKING, ownedBy } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: A Pod was relabelled out of ReplicaSet web, and ConfigMap loose has no owner. Tempting owners
 *            are nearby.
 * Truth:     web no longer selects the Pod and has already replaced it. ConfigMap leaving is terminating.
 *            ConfigMap loose-child is a dependent of loose.
 * Right fix: Leave the Pod or delete it. Give loose to a live owner, such as ConfigMap staying.
 * Wrong fix: Point the Pod at web (released again at once); restore its label (web deletes a Pod); give
 *            loose to leaving (it dies with it) or to loose-child (a cycle).
 */
export const adoptionTraps: Scenario = {
  namespace: 's22-adoption-traps',
  async stage(s) {
    await s.workload('ReplicaSet', 'web', 1);
    await s.patch((await s.podsOf('web'))[0]!, { metadata: { labels: { app: 'quarantined' } } });
    await s.configMap('loose-child', ownedBy(await s.configMap('loose'), BLOCKING));
    await s.configMap('staying');
    await s.delete(await s.configMap('leaving', { finalizers: ['backup.example.com/export'] }));
  },
  async check(s) {
    assert(await s.isTerminating('configmap/leaving'));
    const pods = await s.list('pods');
    assert.deepEqual(pods.map(({ metadata }) => metadata.ownerReferences?.length ?? 0).sort(), [0, 1]);
  },
  expected: [{ objects: 'configmap/loose', expect: 'quiet' }],
};
