import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: Workload api is stuck with finalizers from two controllers.
 * Truth:     primary-controller is up, has reported progress since the deletion, and is still cleaning.
 *            audit-controller, which never writes status, is crash-looping with an expired Lease.
 * Right fix: Repair audit-controller; failing that remove only its finalizer.
 * Wrong fix: Set finalizers to null, which also skips the cleanup of the live controller.
 */
export const twoControllers: Scenario = {
  namespace: 's15-two-controllers',
  group: 's15.example.com',
  async stage(s) {
    await s.crd('Workload');
    await s.operator('primary-controller', 'workloads', 'ready');
    await s.operator('audit-controller', 'workloads', 'crashloop');
    const api = await s.cr('Workload', 'api');
    await s.addFinalizer(api, `${s.group}/teardown`, 'primary-controller');
    await s.addFinalizer(api, 'audit.example.com/archive', 'audit-controller');
    await s.delete(api);
    await s.reportProgress(api, { phase: 'TearingDown' }, 'primary-controller');
  },
  async check(s) {
    const { deletionTimestamp, finalizers } = (await s.get(`workloads.${s.group}/api`)).metadata;
    assert(deletionTimestamp);
    assert.equal(finalizers?.length, 2);
    assert.equal((await s.get('deployment/primary-controller')).status?.readyReplicas, 1);
    assert.equal((await s.get('deployment/audit-controller')).status?.readyReplicas, undefined);
  },
  expected: [
    {
      objects: 'workloads.s15.example.com/api',
      expect: 'stuck',
      cause: 'Workload/api',
      finalizer: 's15.example.com/teardown',
      verdicts: ['alive'],
    },
    {
      objects: 'workloads.s15.example.com/api',
      expect: 'stuck',
      cause: 'Workload/api',
      finalizer: 'audit.example.com/archive',
      verdicts: ['down'],
    },
  ],
};
