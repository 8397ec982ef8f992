import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: Two empty namespaces are stuck Terminating, with every condition healthy.
 * Truth:     The namespace ending in -meta has a dead entry in metadata.finalizers. The one ending in -spec
 *            has a foreign entry in spec.finalizers, which a metadata-only watch does not show.
 * Right fix: -meta: an ordinary patch. -spec: PUT the namespace to /finalize without that one entry.
 * Wrong fix: /finalize on -meta, whose spec.finalizers is already empty; a patch of spec.finalizers on
 *            -spec, which answers 200 and changes nothing.
 */
export const namespaceOwnFinalizers: Scenario = {
  namespace: 's06-namespace-own-finalizers',
  async stage(s) {
    const meta = await s.make('v1', 'Namespace', `${s.namespace}-meta`);
    await s.addFinalizer(meta, 'tenancy.example.com/revoke-access', 'tenancy-controller');
    const fields = { spec: { finalizers: ['platform.example.com/origin'] } };
    const spec = await s.make('v1', 'Namespace', `${s.namespace}-spec`, {}, fields);
    for (const namespace of [meta, spec]) await s.delete(namespace);
  },
  async check(s) {
    const meta = await s.get(`namespace/${s.namespace}-meta`);
    const spec = await s.get(`namespace/${s.namespace}-spec`);
    assert(meta.metadata.deletionTimestamp && spec.metadata.deletionTimestamp);
    assert.equal(meta.spec?.finalizers, undefined);
    assert.deepEqual(spec.spec?.finalizers, ['platform.example.com/origin']);
  },
  expected: [
    {
      objects: 'namespace/s06-namespace-own-finalizers-meta',
      expect: 'stuck',
      cause: 'Namespace/*-meta',
      finalizer: 'tenancy.example.com/revoke-access',
      verdicts: ['dead', 'unknown'],
    },
    {
      objects: 'namespace/s06-namespace-own-finalizers-spec',
      expect: 'stuck',
      cause: 'Namespace/*-spec',
      finalizer: 'platform.example.com/origin',
      verdicts: ['dead', 'unknown'],
    },
  ],
};
