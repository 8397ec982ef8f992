import assert from 'node:assert/strict';
import type { Scenario } from './scenario';

/**
 * Situation: Claim ledger is stuck. No Pod uses it, and the snapshot controller is healthy.
 * Truth:     VolumeSnapshot nightly names it as its source and will never be ready, as its class does not exist.
 * Right fix: Delete that VolumeSnapshot.
 * Wrong fix: Wait for the controller.
 */
export const snapshotHoldsClaim: Scenario = {
  namespace: 's33-snapshot',
  group: 'snapshot.storage.k8s.io',
  async stage(s) {
    await s.crd('VolumeSnapshot');
    await s.running(
      'snapshot-controller',
      [`volumesnapshots.${s.group}`, 'persistentvolumeclaims'],
      'snapshot-controller-leader',
    );
    const claim = await s.claim('ledger');
    const spec = { volumeSnapshotClassName: 'mistyped', source: { persistentVolumeClaimName: 'ledger' } };
    for (const [name, readyToUse] of [
      ['nightly', false],
      ['finished', true],
    ] as const)
      await s.setStatus(
        await s.make(`${s.group}/v1`, 'VolumeSnapshot', name, {}, { spec }),
        { readyToUse },
        'snapshot-controller',
      );
    await s.addFinalizer(
      claim,
      'snapshot.storage.kubernetes.io/pvc-as-source-protection',
      'snapshot-controller',
    );
    await s.delete(claim);
  },
  async check(s) {
    assert.equal((await s.get('pvc/ledger')).metadata.finalizers?.length, 1);
  },
  expected: [{ objects: 'pvc/ledger', expect: 'stuck', cause: 'VolumeSnapshot/nightly' }],
};
