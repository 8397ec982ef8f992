import type { ControlPlane } from '../cluster/control-plane';
import { CONTROLLER, ownedBy, ref } from '../cluster/objects';
import { reconciling } from '../cluster/stage';
import { until } from '../support/until';
import type { Seen } from '../scenarios/scenario';

export const DATABASE_FINALIZER = 'db.example.com/cleanup';
const BACKUP_FINALIZER = 'backup.example.com/final';

/** Platform eu-west waits for Tenant acme, which waits for Database orders, whose operator was uninstalled. */
export async function stagePlatformChain(cluster: ControlPlane, seen: Seen) {
  const platforms = await cluster.namespace('db-system', 'platform.example.com');
  const s = await cluster.namespace('acme', 'db.example.com');
  await Promise.all([
    platforms.crd('Platform', 'Cluster'),
    platforms.crd('Tenant', 'Cluster'),
    s.crd('Database'),
  ]);
  await Promise.all([platforms.collectorWatches('Platform', 'Tenant'), s.collectorWatches('Database')]);

  // All that is left of the operator.
  await platforms.grant('ClusterRole', 'db-operator', { kind: 'ServiceAccount', name: 'db-operator' }, [
    reconciling(s.group, 'databases', 'databases/status', 'databases/finalizers'),
  ]);
  await platforms.lease('db-operator-leader', 'db-operator-7c9d5b6f48-w2lqz_5b1e', 6 * 86_400);

  const platform = await platforms.cr('Platform', 'eu-west');
  const tenant = await platforms.cr('Tenant', 'acme', ownedBy(platform, CONTROLLER), 'platform-controller');
  const database = await s.cr('Database', 'orders', ownedBy(tenant, CONTROLLER), 'platform-controller');
  const sibling = await s.cr('Database', 'ledger');
  for (const holder of [database, sibling]) await s.addFinalizer(holder, DATABASE_FINALIZER, 'db-operator');
  await s.addFinalizer(database, BACKUP_FINALIZER, 'backup-controller');
  const secret = await s.secret(
    'shared-ca',
    { ownerReferences: [ref(database), ref(sibling)] },
    'db-operator',
  );
  const shards = Array.from({ length: 24 }, (_, index) => `orders-shard-${String(index).padStart(2, '0')}`);
  await Promise.all(
    shards.map((name) => s.configMap(name, ownedBy(database, { controller: true }), 'db-operator')),
  );

  await Promise.all([platform, tenant, database].map(seen));
  await Promise.all([tenant, database].map((dependent) => s.collectorSees(dependent)));
  // Deleted by itself first: the collector would delete it in the foreground, and its ConfigMaps with it.
  await s.delete(database);
  await s.delete(platform, 'Foreground');
  await until('the Tenant to terminate', () => s.isTerminating(tenant));
  await s.removeFinalizer(database, BACKUP_FINALIZER, 'backup-controller');
  return { platform, tenant, database, sibling, secret };
}
