import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: A CRD is stuck on customresourcecleanup.apiextensions.k8s.io.
 * Truth:     It waits for its instances, and Bucket assets holds the finalizer of an operator that was
 *            scaled to zero. No ownerReference links the CRD to its instances.
 * Right fix: Scale the operator up; or remove the finalizer from the Bucket.
 * Wrong fix: Remove the finalizer from the CRD: the Bucket stays in storage, unreachable, and returns when
 *            the CRD is reinstalled.
 */
export const crdCleanup: Scenario = {
  namespace: 's08-crd-cleanup',
  group: 's08.example.com',
  async stage(s) {
    const crd = await s.crd('Bucket');
    await s.operator('bucket-operator', 'buckets', 'scaled-to-zero');
    await s.addFinalizer(await s.cr('Bucket', 'assets'), `${s.group}/empty-bucket`, 'bucket-operator');
    await s.cr('Bucket', 'scratch');
    await s.delete(crd);
  },
  async check(s) {
    assert(await s.isTerminating(`crd/buckets.${s.group}`));
    assert(await s.isTerminating(`buckets.${s.group}/assets`));
    assert(await s.isGone(`buckets.${s.group}/scratch`));
  },
  expected: [
    {
      objects: 'crd/buckets.s08.example.com',
      expect: 'stuck',
      cause: 'Bucket/assets',
      finalizer: 's08.example.com/empty-bucket',
      verdicts: ['down'],
    },
  ],
};
