import assert from 'node:assert/strict';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import { until } from '../support/until';
import type { Scenario } from './scenario';

/**
 * Situation: Secret registry keeps vanishing from s41-copy.
 * Truth:     A replicator copies it with its owner reference, which points into another namespace. The collector deletes
 *            each copy at once, and the replicator makes another. No finalizer keeps a copy to look at.
 * Right fix: Report the loop and the reference; strip references when copying.
 * Wrong fix: Say that nothing is wrong, or that there is no such Secret.
 */
export const copyCollectedInALoop: Scenario = {
  namespace: 's41-copy',
  needsHistory: true,
  async stage(s, seen) {
    const source = await s.cluster.namespace('s41-source');
    const owned = ownedBy(await source.configMap('sealed'), CONTROLLER);
    await seen(await source.secret('registry', owned));
    for (let round = 0; round < 6; round++) {
      const copy = await s.secret('registry', owned, 'replicator');
      await until('the collector to take the copy', () => s.isGone(copy));
    }
  },
  async check(s) {
    assert(await s.isGone('secret/registry'));
  },
  expected: [],
  findings: [
    {
      type: 'collected-again',
      says: /Secret registry is made again and again.*ConfigMap sealed, which is in another namespace/,
    },
  ],
};
