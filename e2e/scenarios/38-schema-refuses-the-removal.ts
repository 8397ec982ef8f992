import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: Plane staging is stuck. Its operator is healthy and has finished the clean-up.
 * Truth:     An upgrade made a field required in the CRD, so the API server refuses the write that removes the
 *            finalizer, whoever sends it.
 * Right fix: Add the field, or loosen the schema. The operator then finishes.
 * Wrong fix: Wait; look for a webhook or policy.
 */
export const schemaRefusesTheRemoval: Scenario = {
  namespace: 's38-schema',
  group: 's38.example.com',
  needsDryRun: true,
  async stage(s) {
    const crd = await s.crd('Plane');
    await s.operator('plane-operator', 'planes', 'ready');
    const plane = await s.make(`${s.group}/v1`, 'Plane', 'staging');
    await s.delete(await s.addFinalizer(plane, `${s.group}/teardown`, 'plane-operator'));
    await s.patch(crd, [
      { op: 'add', path: '/spec/versions/0/schema/openAPIV3Schema/required', value: ['spec'] },
    ]);
  },
  async check(s) {
    const removal = s.patch(
      `planes.${s.group}/staging`,
      { metadata: { finalizers: null } },
      { dryRun: true },
    );
    await assert.rejects(removal, /Required value/);
  },
  expected: [
    {
      objects: 'planes.s38.example.com/staging',
      expect: 'stuck',
      cause: 'CustomResourceDefinition/planes.s38.example.com',
      says: /spec: Required value/,
    },
  ],
};
