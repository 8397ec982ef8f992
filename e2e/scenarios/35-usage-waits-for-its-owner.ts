import assert from 'node:assert/strict';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: A Crossplane composite, deleted in the foreground, and its Usage are both stuck. Crossplane is healthy.
 * Truth:     A deadlock. The composite waits for the Usage, a blocking dependent. The Usage waits for the object in
 *            spec.by, which is that composite.
 * Right fix: Unblock the Usage's reference.
 * Wrong fix: Wait for the controller.
 */
export const usageWaitsForItsOwner: Scenario = {
  namespace: 's35-usage',
  group: 's35.example.com',
  async stage(s) {
    const crossplane = s.inGroup('apiextensions.crossplane.io');
    await Promise.all([crossplane.crd('Usage', 'Cluster'), s.crd('XShop', 'Cluster')]);
    await Promise.all([s.collectorWatches('XShop'), crossplane.collectorWatches('Usage')]);
    await s.running(
      'crossplane',
      [`usages.${crossplane.group}`, `xshops.${s.group}`],
      'crossplane-leader-election-core',
    );
    const books = await s.cr('XShop', 's35-books');
    const by = { apiVersion: books.apiVersion, kind: 'XShop', resourceRef: { name: 's35-books' } };
    const usage = await s.make(
      `${crossplane.group}/v1`,
      'Usage',
      'books-uses-network',
      ownedBy(books, CONTROLLER),
      { spec: { by } },
    );
    await s.collectorSees(await s.addFinalizer(usage, `usage.${crossplane.group}`, 'crossplane'));
    await s.delete(books, 'Foreground');
  },
  async check(s) {
    assert(await s.isTerminating('usages.apiextensions.crossplane.io/books-uses-network'));
  },
  expected: [
    {
      objects: 'xshops.s35.example.com/s35-books',
      expect: 'stuck',
      says: /deadlock with Usage books-uses-network.*from blocking/,
      together: 2,
    },
  ],
};
