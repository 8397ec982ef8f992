import type { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER, type KubeObject, type Metadata, ownedBy } from '../cluster/objects';
import type { Stage } from '../cluster/stage';
import { freePort } from '../support/ports';
import type { Client } from './client';

export const FINALIZER = 'db.example.com/cleanup';

/** ConfigMap `tenant` is deleted in the foreground, and waits for Secret `orders`, which a finalizer holds. */
export async function stageStuckChain(s: Stage, client: Client, password = 'not-a-real-password') {
  const tenant = await s.configMap('tenant');
  const metadata = { finalizers: [FINALIZER], ...ownedBy(tenant, CONTROLLER) };
  const orders = await s.appliedSecret('orders', password, metadata);
  await s.collectorSees(orders);
  await s.delete(tenant, 'Foreground');
  await client.sees(
    tenant,
    ({ deletion }) => deletion?.state === 'stuck' && deletion.causes[0]?.finalizer === FINALIZER,
  );
  return { tenant, orders };
}

export async function stageHeld(
  s: Stage,
  client: Client,
  name: string,
  metadata?: Metadata,
): Promise<KubeObject> {
  const held = await s.configMap(name, { finalizers: [FINALIZER], ...metadata });
  await s.delete(held);
  await client.sees(held, ({ deletion }) => deletion?.state === 'stuck');
  return held;
}

/** Replaces a ConfigMap as a careless client does, without its owners. */
export async function strip(s: Stage, { metadata: { name } }: KubeObject): Promise<void> {
  await s.replace(
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data: { key: 'changed' } },
    { manager: 'templater' },
  );
}

/** The same context, at a port that nothing listens on. */
export async function unreachable(cluster: ControlPlane): Promise<{ kubeconfig: string }> {
  return {
    kubeconfig: cluster.writeKubeconfig({ cluster: { server: `https://127.0.0.1:${await freePort()}` } }),
  };
}

export function flagsFor({ kubeconfig }: { kubeconfig: string }, ...more: string[]): string[] {
  return ['--kubeconfig', kubeconfig, '--stuck-after', '1s', ...more];
}
