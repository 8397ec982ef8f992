import assert from 'node:assert/strict';
import { ownedBy } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: Objects vanish seconds after being created. Those with a finalizer linger as Terminating,
 *            though nobody deleted them.
 * Truth:     restored and restored-held carry the old UID of a recreated owner, cross-namespace-held names
 *            an owner in another namespace, and misnamed-held has the right UID under the wrong name. The
 *            collector treats each owner as absent.
 * Right fix: Save the manifests while they exist, then recreate them with a correct reference or none.
 * Wrong fix: Adopt them (deletion cannot be undone), or remove the finalizer first and lose the last copy.
 */
export const collectedByMistake: Scenario = {
  namespace: 's19-collected-by-mistake',
  async stage(s) {
    const far = await (await s.cluster.namespace(`${s.namespace}-far`)).configMap('far-owner');
    const old = await s.configMap('app');
    await s.delete(old);
    const app = await s.configMap('app');
    const finalizers = ['backup.example.com/export'];
    await s.secret('restored', ownedBy(old));
    await s.secret('restored-held', { finalizers, ...ownedBy(old) });
    await s.secret('cross-namespace-held', { finalizers, ...ownedBy(far) });
    await s.secret('misnamed-held', { finalizers, ...ownedBy(app, { name: 'other' }) });
  },
  async check(s) {
    const secrets = await s.list('secrets');
    assert.equal(secrets.length, 3);
    assert(secrets.every(({ metadata }) => metadata.deletionTimestamp));
  },
  expected: [
    { objects: 'secret/restored-held', expect: 'invalid-owner' },
    { objects: 'secret/cross-namespace-held', expect: 'invalid-owner' },
    { objects: 'secret/misnamed-held', expect: 'invalid-owner' },
  ],
};
