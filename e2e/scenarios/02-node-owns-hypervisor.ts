import assert from 'node:assert/strict';
import { ownedBy } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: Three Nodes each own a cluster-scoped Hypervisor (not as controller) that holds a dead
 *            finalizer. All three Nodes were deleted: in the foreground with blockOwnerDeletion, in the
 *            background with it, and in the foreground without it.
 * Truth:     Only the first Node waits. blockOwnerDeletion does nothing under background deletion, which is
 *            the default. All three Hypervisors are stuck on their own finalizer, two of them with an owner
 *            that is gone. Of the operator only an expired Lease is left.
 * Right fix: Bring the operator back, or remove the finalizer from each Hypervisor.
 * Wrong fix: Remove foregroundDeletion from the Node; or adopt the ownerless Hypervisors, which cannot undo
 *            their deletion.
 */
export const nodeOwnsHypervisor: Scenario = {
  namespace: 's02-node-owns-hypervisor',
  group: 's02.example.com',
  async stage(s) {
    await s.crd('Hypervisor', 'Cluster');
    await s.collectorWatches('Hypervisor');
    await s.lease(`4c28796a.${s.group}`, 'hypervisor-operator-5f7b9c6d4-m2x8q_7e3a', 86_400);
    for (const [name, cascade, blockOwnerDeletion] of [
      ['s02-blocked', 'Foreground', true],
      ['s02-background', 'Background', true],
      ['s02-nonblocking', 'Foreground', false],
    ] as const) {
      const node = await s.node(name);
      const hypervisor = await s.cr('Hypervisor', name, ownedBy(node, { blockOwnerDeletion }));
      await s.addFinalizer(hypervisor, `${s.group}/decommission`, 'hypervisor-operator');
      await s.collectorSees(hypervisor);
      await s.delete(node, cascade);
    }
  },
  async check(s) {
    assert(await s.isGone('node/s02-background'));
    assert(await s.isGone('node/s02-nonblocking'));
    assert(await s.isTerminating('node/s02-blocked'));
    const hypervisors = await s.list(`hypervisors.${s.group}`);
    assert.equal(hypervisors.filter(({ metadata }) => metadata.deletionTimestamp).length, 3);
  },
  expected: [
    {
      objects: 'node/s02-blocked',
      expect: 'stuck',
      cause: 'Hypervisor/s02-blocked',
      finalizer: 's02.example.com/decommission',
      verdicts: ['dead'],
    },
    {
      objects: 'hypervisors.s02.example.com/s02-background',
      expect: 'stuck',
      cause: 'Hypervisor/s02-background',
      finalizer: 's02.example.com/decommission',
      verdicts: ['dead'],
    },
  ],
};
