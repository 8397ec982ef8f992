import assert from 'node:assert/strict';
import { until } from '../support/until';
import type { Scenario } from './scenario';

const DEPENDENTS = 'replicasets,pods,controllerrevisions';

/**
 * Situation: A ReplicaSet, a StatefulSet Pod, a ControllerRevision and a Job Pod have no owner.
 * Truth:     Their owners were deleted with the orphan policy. Only labels and generateName tell of the
 *            past. The ReplicaSet still runs and replaces its Pod.
 * Right fix: Recreate the Deployment and StatefulSet with the same selectors, and they adopt by themselves;
 *            or delete the leftovers.
 * Wrong fix: Delete the Pod of the ReplicaSet (it comes back), or attach the leftovers to an owner whose
 *            selector does not match.
 */
export const cascadeOrphan: Scenario = {
  namespace: 's21-cascade-orphan',
  async stage(s) {
    const owners = [
      await s.workload('Deployment', 'web', 1),
      await s.workload('StatefulSet', 'db', 1),
      await s.job('migrate'),
    ];
    await until('the Pod of the Job', async () => (await s.list('pods', 'job-name=migrate')).length === 1);
    for (const dependent of await s.select(DEPENDENTS)) await s.collectorSees(dependent);
    for (const owner of owners) await s.delete(owner, 'Orphan');
  },
  async check(s) {
    const ownerless = (await s.select(DEPENDENTS)).filter(({ metadata }) => !metadata.ownerReferences);
    assert.deepEqual(
      ownerless.map(({ kind }) => kind),
      ['ReplicaSet', 'Pod', 'Pod', 'ControllerRevision'],
    );
    assert.deepEqual(await s.select('deployments,statefulsets,jobs'), []);
  },
  expected: [
    { objects: 'replicasets', expect: 'orphan' },
    { objects: 'pod/db-0', expect: 'orphan' },
    { objects: 'controllerrevisions', expect: 'orphan' },
  ],
};
