import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: Finished Pods pile up with no owner.
 * Truth:     A client deleted their Job with no propagation policy, which for batch/v1 Jobs means Orphan.
 * Right fix: Delete the Pods; make the client ask for Background.
 * Wrong fix: Take them for bare Pods that somebody wants.
 */
export const jobDeletedByApi: Scenario = {
  namespace: 's44-job-pods',
  async stage(s) {
    const job = await s.finishedJob('import', 'Succeeded');
    await s.collectorSees((await s.list('pods'))[0]!);
    await s.api.request('DELETE', await s.path(job));
  },
  async check(s) {
    assert(await s.isGone('job/import'));
    assert.deepEqual(
      (await s.list('pods')).map(({ metadata }) => metadata.ownerReferences),
      [undefined],
    );
  },
  expected: [{ objects: 'pods', expect: 'orphan' }],
};
