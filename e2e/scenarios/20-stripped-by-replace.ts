import assert from 'node:assert/strict';
import { CONTROLLER, ownedBy } from '../cluster/objects';
import type { Scenario } from './scenario';

/**
 * Situation: ConfigMap shop-config lost its owner and its finalizer, while its sibling shop-routes kept
 *            both.
 * Truth:     A client replaced the whole object without copying them. The object keeps no trace: only a
 *            watcher that saw the earlier version knows. The owner, Deployment shop, is alive and was never
 *            deleted.
 * Right fix: Put the reference back, and make the client patch instead of replacing.
 * Wrong fix: Delete it as an orphan; or adopt it and leave the client to strip it again.
 */
export const strippedByReplace: Scenario = {
  namespace: 's20-stripped-by-replace',
  needsHistory: true,
  async stage(s, seen) {
    const shop = await s.workload('Deployment', 'shop', 0);
    const labels = { app: 'shop' };
    const metadata = { labels, finalizers: ['shop.example.com/unregister'], ...ownedBy(shop, CONTROLLER) };
    await s.configMap('shop-routes', metadata, 'shop-operator');
    await seen(await s.configMap('shop-config', metadata, 'shop-operator'));
    await s.replace(
      {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'shop-config', labels },
        data: { key: 'changed' },
      },
      { manager: 'template-reconciler' },
    );
  },
  async check(s) {
    const { ownerReferences, finalizers } = (await s.get('configmap/shop-config')).metadata;
    assert.equal(ownerReferences ?? finalizers, undefined);
    assert((await s.get('configmap/shop-routes')).metadata.ownerReferences);
  },
  expected: [
    { objects: 'configmap/shop-config', expect: 'ownership-lost' },
    { objects: 'configmap/shop-routes', expect: 'quiet' },
  ],
};
