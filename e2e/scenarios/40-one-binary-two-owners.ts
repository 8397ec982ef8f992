import assert from 'node:assert/strict';
import { CONTROLLER, ref } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: The controller reference of Secret tunnel flips between two owners.
 * Truth:     Two reconcilers of one operator both write it, so every write bears the same field manager.
 * Right fix: Report a fight, and name the two owners.
 * Wrong fix: See one manager, and so no fight.
 */
export const oneBinaryTwoOwners: Scenario = {
  namespace: 's40-one-binary',
  group: 's40.example.com',
  needsHistory: true,
  async stage(s, seen) {
    await Promise.all([s.crd('Console'), s.crd('Relay')]);
    const owners = [await s.cr('Console', 'main'), await s.cr('Relay', 'main')];
    const secret = await s.secret('tunnel');
    await seen(secret);
    for (let round = 0; round < 12; round++)
      await s.setOwners(secret, [ref(owners[round % 2]!, CONTROLLER)], 'operator');
  },
  async check(s) {
    assert.equal((await s.get('secret/tunnel')).metadata.ownerReferences?.[0]?.kind, 'Relay');
  },
  expected: [{ objects: 'secret/tunnel', expect: 'controller-fight', says: /Console main and Relay main/ }],
};
