import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: The status of Route shop keeps flipping.
 * Truth:     Two controllers both write status.phase, each undoing the other. Every flip moves that field
 *            between their managedFields entries, which a metadata-only watch shows. On Route quiet they
 *            write different fields.
 * Right fix: Make the second controller skip status updates.
 * Wrong fix: Restart either one, or report every object that has two writers.
 */
export const statusFight: Scenario = {
  namespace: 's29-status-fight',
  group: 's29.example.com',
  needsHistory: true,
  async stage(s, seen) {
    await s.crd('Route');
    const shop = await s.cr('Route', 'shop');
    const quiet = await s.cr('Route', 'quiet');
    await seen(quiet);
    for (let round = 1; round <= 6; round++) {
      await s.setStatus(shop, { phase: 'Ready' }, 'router');
      await s.setStatus(quiet, { backends: round }, 'router');
      await s.setStatus(shop, { phase: 'Pending' }, 'auditor');
      await s.setStatus(quiet, { audits: round }, 'auditor');
    }
  },
  async check(s) {
    const { managedFields = [] } = (await s.get(`routes.${s.group}/shop`)).metadata;
    const holders = managedFields.filter(({ fieldsV1 }) => fieldsV1['f:status']?.['f:phase']);
    assert.deepEqual(
      holders.map(({ manager }) => manager),
      ['auditor'],
    );
  },
  expected: [
    { objects: 'routes.s29.example.com/shop', expect: 'controller-fight' },
    { objects: 'routes.s29.example.com/quiet', expect: 'quiet' },
  ],
};
