import assert from 'node:assert/strict';
import { reconciling } from '../cluster/stage';
import type { Scenario } from './scenario';

/**
 * Situation: Must NOT be called dead. Cluster prod waits on a finalizer whose controller has no Pod, Lease
 *            or ServiceAccount.
 * Truth:     The controller runs outside the cluster as a User, under the generic name "manager", and has
 *            written status since the deletion. The scaled-down Deployment that is also called manager is
 *            unrelated.
 * Right fix: Wait, or look at the controller where it runs.
 * Wrong fix: Take "no Pod found", or the namesake, as proof of death and remove the finalizer: cloud
 *            resources leak.
 */
export const externalController: Scenario = {
  namespace: 's26-external-controller',
  group: 's26.example.com',
  async stage(s) {
    await s.crd('Cluster');
    await s.grant('Role', 'provisioner', { kind: 'User', name: 'external-provisioner' }, [
      reconciling(s.group, 'clusters', 'clusters/status'),
    ]);
    await s.workload('Deployment', 'manager', 0);
    const prod = await s.cr('Cluster', 'prod');
    await s.addFinalizer(prod, `${s.group}/deprovision`, 'manager');
    await s.delete(prod);
    await s.reportProgress(prod, { phase: 'Deprovisioning' }, 'manager');
  },
  async check(s) {
    const { deletionTimestamp, managedFields } = (await s.get(`clusters.${s.group}/prod`)).metadata;
    assert(
      managedFields?.some(({ subresource, time }) => subresource === 'status' && time > deletionTimestamp!),
    );
  },
  expected: [
    {
      objects: 'clusters.s26.example.com/prod',
      expect: 'stuck',
      cause: 'Cluster/prod',
      finalizer: 's26.example.com/deprovision',
      verdicts: ['alive', 'unknown'],
    },
  ],
};
