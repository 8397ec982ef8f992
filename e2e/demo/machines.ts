import type { ControlPlane } from '../cluster/control-plane';
import { BLOCKING, ownedBy, ref } from '../cluster/objects';
import { until } from '../support/until';
import type { Seen } from '../scenarios/scenario';

/** Node compute-17 waits for its Hypervisor, which it owns without controlling. The operator is still evacuating it. */
export async function stageHypervisors(cluster: ControlPlane, seen: Seen) {
  const s = await cluster.namespace('kvm-system', 'kvm.example.com');
  await s.crd('Hypervisor', 'Cluster');
  await Promise.all([
    s.collectorWatches('Hypervisor'),
    s.operator('hypervisor-operator', 'hypervisors', 'ready'),
  ]);
  const machine = async (name: string) => {
    const node = await s.node(name);
    const hypervisor = await s.cr('Hypervisor', name, ownedBy(node, BLOCKING), 'hypervisor-operator');
    await s.addFinalizer(hypervisor, `${s.group}/decommission`, 'hypervisor-operator');
    return { node, hypervisor };
  };
  await Promise.all(['compute-15', 'compute-16'].map(machine));
  const { node, hypervisor } = await machine('compute-17');

  await Promise.all([seen(hypervisor), s.collectorSees(hypervisor)]);
  await s.delete(node, 'Foreground');
  await until('the Hypervisor to terminate', () => s.isTerminating(hypervisor));
  const condition = {
    type: 'Evacuated',
    status: 'False',
    reason: 'Migrating',
    message: '3 of 14 instances are left',
  };
  await s.reportProgress(hypervisor, { conditions: [condition] }, 'hypervisor-operator');
  return { node, hypervisor };
}

/** Healthy: three hosts share one Secret, and none of them controls it. */
export async function stageSharedSecret(cluster: ControlPlane) {
  const s = await cluster.namespace('bare-metal', 'metal3.io');
  await s.crd('BareMetalHost');
  await s.collectorWatches('BareMetalHost');
  const hosts = await Promise.all([1, 2, 3].map((slot) => s.cr('BareMetalHost', `rack-4-host-${slot}`)));
  const secret = await s.secret(
    'bmc-credentials',
    { ownerReferences: hosts.map((host) => ref(host)) },
    'baremetal-operator',
  );
  return { hosts, secret };
}
