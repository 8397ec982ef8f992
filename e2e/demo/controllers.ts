import type { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import { RBAC } from '../cluster/stage';
import type { Seen } from '../scenarios/scenario';

export const LIVE_FINALIZER = 'edge.example.com/drain';
export const DEAD_FINALIZER = 'dns.example.com/unregister';

/** A reconciler replaced a ConfigMap and dropped its owner and finalizer, and gave a ClusterRole a namespaced owner. */
export async function stageCarelessReconciler(cluster: ControlPlane, seen: Seen) {
  const s = await cluster.namespace('checkout');
  const owner = await s.workload('Deployment', 'checkout', 2);
  await Promise.all((await s.podsOf('checkout')).map((pod) => s.reportPod(pod, 'ready')));
  const labels = { app: 'checkout' };
  const metadata = { labels, finalizers: ['shop.example.com/unregister'], ...ownedBy(owner, CONTROLLER) };
  await s.configMap('checkout-routes', metadata, 'shop-operator');
  await seen(await s.configMap('checkout-config', metadata, 'shop-operator'));

  const manager = 'template-reconciler';
  const stripped = await s.replace(
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'checkout-config', labels },
      data: { key: 'changed' },
    },
    { manager },
  );
  const role = await s.make(
    `${RBAC}/v1`,
    'ClusterRole',
    'checkout-metrics-reader',
    ownedBy(owner, CONTROLLER),
    {},
    manager,
  );
  return { owner, stripped, role };
}

/** One Route holds the finalizers of a live and of a dead controller. On another, two controllers fight over the status. */
export async function stageTwoControllers(cluster: ControlPlane, seen: Seen) {
  const s = await cluster.namespace('edge', 'edge.example.com');
  await s.crd('Route');
  await s.operator('edge-router', 'routes', 'ready');
  await s.lease('dns-controller-leader', 'dns-controller-58f6c7d9b4-hq7tn_91ac', 2 * 86_400);

  const route = await s.cr('Route', 'spring-sale');
  await s.addFinalizer(route, LIVE_FINALIZER, 'edge-router');
  await s.addFinalizer(route, DEAD_FINALIZER, 'dns-controller');
  const contested = await s.cr('Route', 'storefront');
  await seen(contested);
  await s.delete(route);
  await s.reportProgress(route, { phase: 'Draining' }, 'edge-router');

  for (let round = 0; round < 4; round++) {
    await s.setStatus(contested, { phase: 'Ready' }, 'edge-router');
    await s.setStatus(contested, { phase: 'Pending' }, 'route-auditor');
  }
  return { route, contested };
}
