import assert from 'node:assert/strict';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: A Cluster API Cluster, its Machine and that one's infrastructure machine are all terminating.
 * Truth:     No foreground deletion is involved: each controller deletes its children and keeps its own finalizer until
 *            they are gone. The core controller is healthy. Only the leaf is in trouble: its provider crash-loops.
 * Right fix: Repair the provider. It is one incident, and the owner references show the chain.
 * Wrong fix: Look into the core controller, or remove the finalizers from the top down.
 */
export const controllerLedCascade: Scenario = {
  namespace: 's32-cascade',
  group: 's32.example.com',
  async stage(s) {
    const capi = s.inGroup('cluster.x-k8s.io');
    await Promise.all([capi.crd('Cluster'), capi.crd('Machine'), s.crd('MetalMachine')]);
    await s.running(
      'capi-controller-manager',
      [`clusters.${capi.group}`, `machines.${capi.group}`],
      'controller-leader-election-capi',
    );
    await s.operator('metal-provider', 'metalmachines', 'crashloop');
    const cluster = await capi.cr('Cluster', 'edge');
    const machine = await capi.cr('Machine', 'edge-w1', ownedBy(cluster, CONTROLLER));
    const metal = await s.cr('MetalMachine', 'edge-w1', ownedBy(machine, CONTROLLER));
    await s.addFinalizer(cluster, `cluster.${capi.group}`, 'manager');
    await s.addFinalizer(machine, `machine.${capi.group}`, 'manager');
    await s.addFinalizer(metal, `${s.group}/power-off`, 'metal-provider');
    for (const object of [cluster, machine, metal]) await s.delete(object);
  },
  async check(s) {
    assert(await s.isTerminating(`metalmachines.${s.group}/edge-w1`));
  },
  expected: ['clusters.cluster.x-k8s.io/edge', 'metalmachines.s32.example.com/edge-w1'].map((objects) => ({
    objects,
    expect: 'stuck',
    cause: 'MetalMachine/edge-w1',
    finalizer: 's32.example.com/power-off',
    verdicts: ['down'],
    together: 3,
  })),
};
